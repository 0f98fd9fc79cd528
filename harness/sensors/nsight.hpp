// NVIDIA's profiler ncu, which reads a card's counters while it repeats each launch.
#pragma once

#include <map>
#include <vector>

#include "harness/support/files.hpp"
#include "harness/support/place.hpp"

namespace polybench {

/// A program of the CUDA toolkit, from the PATH or the usual places. Empty if it is missing.
std::string cuda_tool(const std::string& name);

/// ncu's own names for its figures, and their values in base units.
using Metrics = std::map<std::string, double>;

struct ProfiledLaunch {
  /// Mangled.
  std::string kernel;
  Metrics metrics;
};

struct ProfiledInstruction {
  /// Without its modifiers, such as "LDG".
  std::string opcode;
  /// Its line in the source that was asked for, or that of the last instruction which has one.
  Place place;
  Metrics metrics;
};

/// The pages that `ncu --csv` prints. The second is read for each kernel.
std::vector<ProfiledLaunch> read_raw_page(const std::string& csv);
std::map<std::string, std::vector<ProfiledInstruction>> read_source_page(const std::string& csv,
                                                                         const std::string& source);

/// One use of ncu. Its report lies where the program that it watches cannot change it.
class NcuSession {
 public:
  /// It watches only between the calls that harness/probes/profiled_range.cpp makes. Throws
  /// `Unavailable` if ncu is not installed.
  std::vector<std::string> command(const std::vector<std::string>& options) const;

  /// Once the program has ended. Throws `Unavailable` with the cause if there is no report.
  std::vector<ProfiledLaunch> launches(const std::string& printed) const;
  std::map<std::string, std::vector<ProfiledInstruction>> instructions(
      const std::string& source) const;

 private:
  std::string page(std::vector<std::string> options) const;

  std::string program_ = cuda_tool("ncu");
  TemporaryFolder folder_{std::filesystem::temp_directory_path()};
  std::filesystem::path report_ = folder_.path() / "report.ncu-rep";
};

}  // namespace polybench
