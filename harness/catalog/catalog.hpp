// What there is to run. A kernel is a folder with a problem.hpp, a variant is a file in it, and
// make leaves their modules in the folder of the `polybench` program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/api/problem.hpp"
#include "harness/catalog/classic_header.hpp"
#include "harness/catalog/manifest.hpp"
#include "harness/catalog/toolchain.hpp"

namespace polybench {

/// The variant that is the classic program's kernel function.
inline const std::string classic_variant = "seq";

/// Why a variant that was asked for by name is skipped on a kernel that lacks it.
inline const std::string why_absent = "the kernel has no such variant";

struct Original;

/// Up to CUDA, a later one can compile the files of those before it.
enum class Language { c, cpp, cuda, python, none };

/// By the file's ending, in any letter case.
Language language_of(const std::filesystem::path& file);
/// The usual one, such as ".cpp".
std::string ending_of(Language language);

/// Whether a file is a program in PolyBench's style, and not a variant for our C++ interface.
bool is_classic_program(const std::filesystem::path& file);

struct Folders {
  std::filesystem::path source, build;

  static const Folders& of_this_program();
  /// By `make install` or a package, and not in a checkout.
  bool is_installed() const { return exists(build / "installed"); }
  std::filesystem::path program() const { return build / "polybench"; }
  std::filesystem::path backend_module(const std::string& backend) const;
};

/// Whose code a variant is: the project's, a file that the owner has put in the kernel's folder, or
/// one that is given to --with.
enum class Origin { built_in, kernel_folder, given };

struct Variant {
  std::string name;
  std::filesystem::path source, module;
  Origin origin = Origin::built_in;
  Manifest manifest;
  std::string compiled_with;
  /// At most one of these is set, and then the module cannot be used.
  std::string why_skipped, why_failed;
  /// Compiled by this program and not by make: a user's file, or seq under other flags.
  bool built_on_demand = false;
  /// NAME=VALUE, for such a build.
  std::vector<std::string> macros;
  /// What the compiler said of such a build, if it succeeded.
  std::string warnings;
  /// The libraries that the command of a confined build names, which its executor may load.
  std::vector<std::filesystem::path> named_software;
  bool was_compiled_confined = false;
  bool is_classic = false;
  std::optional<Toolchain> toolchain;
  /// For such a build, the model of its offload directives, if it has any.
  std::string offload_model;
  /// A classic program's function, where that is not kernel_NAME.
  std::string entry;
  /// What to tell its author if it is wrong.
  std::string advice;
  /// For a script: the command that starts its executor. Its module only describes it.
  std::vector<std::string> interpreter;

  bool is_script() const { return language_of(source) == Language::python; }
  /// A classic program is compiled again for each case, with the sizes as constants.
  bool built_per_case() const { return built_on_demand && is_classic; }
  /// Reads the manifest and the record of the compiler, or finds out why that cannot be done.
  void inspect_module();
  bool usable() const { return why_skipped.empty() && why_failed.empty(); }
};

class Kernel {
 public:
  /// `folder` is relative to the source tree, as in "stencils/jacobi-2d".
  explicit Kernel(std::filesystem::path folder);
  /// One that a user's program defines. It goes by that file's name.
  explicit Kernel(const Original& original);

  /// Null for a kernel of the source tree.
  const Original* original() const { return original_.get(); }
  /// The type in which the expected outputs of a case are computed.
  ElementType reference_type(ElementType type) const {
    return original_ ? type : polybench::reference_type(type);
  }

  const std::string& name() const { return name_; }
  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path source_file(const std::string& file) const;
  ClassicHeader header() const;
  /// "kernel_jacobi_2d"
  std::string classic_function() const;

  /// The classic kernel first, then from the CPU to the GPU and from simple to tuned.
  std::vector<Variant> variants() const;
  /// Those in Python, by framework. They run only when they are named.
  std::vector<Variant> scripts() const;
  /// The classic kernel under the project's own compiler and flags.
  Variant reference() const;

  bool is_built() const;
  std::filesystem::path problem_module() const { return original_ ? "" : built_file("problem.so"); }
  bool has_type(ElementType type) const;
  Problem define(ElementType type, const Sizes& sizes) const;

 private:
  std::filesystem::path built_file(const std::string& file) const;
  const KernelModule& module() const;

  std::filesystem::path folder_;
  std::string name_;
  std::shared_ptr<const Original> original_;
  mutable const KernelModule* module_ = nullptr;
};

/// The reason for a failure, from what the compiler and make printed.
std::string compile_failure(const std::string& messages,
                            std::string heading = "it does not compile:");

/// Whether a file in a kernel's folder has the name of one of the project's own variants.
bool is_built_in(const std::filesystem::path& file);

/// The folders at the top that hold a back end.
const std::vector<std::string>& backend_folders();

/// The file that probes a back end's ceilings, from the top of the tree. Empty for a back end that
/// has no device of its own.
std::filesystem::path ceiling_probe_of(const std::string& backend);

std::vector<Kernel> all_kernels();

/// The kernels that these names of kernels or categories stand for; all of them for no names.
std::vector<Kernel> select_kernels(const std::vector<std::string>& names);

}  // namespace polybench
