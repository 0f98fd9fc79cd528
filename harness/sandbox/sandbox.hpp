// Confines a user's file, and the compiler that reads it. Landlock hides the files, and seccomp the
// network and the other processes. Neither needs any right, so both work in Docker too.
#pragma once

#include <filesystem>
#include <string>
#include <tuple>
#include <vector>

#include "harness/sandbox/hiding.hpp"

namespace polybench {

struct Sandbox {
  /// Files, or folders with all below them. The system's programs and libraries need not be named.
  /// An executor's first is its variant's module.
  std::vector<std::filesystem::path> readable;
  /// The one folder that it may write. It is also its home and its folder for temporary files.
  std::filesystem::path own_folder;
  bool reaches_devices = false;
  /// Whether root keeps its rights to real-time scheduling and to counters.
  bool keeps_instruments = false;
  /// For a compiler. It opens a folder named `new` in its search for <new>, and stops if it may
  /// not.
  bool opens_any_folder = false;
  /// NVIDIA's tools connect to a local socket of the process that they watch.
  bool accepts_tools = false;
  Hiding hiding = {};

  auto fields() {
    return std::tie(readable, own_folder, reaches_devices, keeps_instruments, opens_any_folder,
                    accepts_tools, hiding);
  }

  /// The settings of this program's environment that compilers and runtimes read, and no others.
  std::vector<std::string> environment() const;
};

/// Empty if this system can confine.
const std::string& why_no_sandbox();

/// Confines this process, which has one thread, and all that it will start. Throws if it cannot.
void enter_sandbox(const Sandbox& sandbox);

/// The file in which LLVM's and Intel's OpenMP runtimes register a process. They insist on it, so
/// it is the one file of /dev/shm that a confined process has. Its parent must remove it.
std::filesystem::path openmp_registration_of(int process);

}  // namespace polybench
