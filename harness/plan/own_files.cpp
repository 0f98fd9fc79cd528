#include "harness/plan/own_files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "harness/plan/file_search.hpp"
#include "harness/plan/settings.hpp"
#include "harness/results/columns.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

/// A name that is not UTF-8 must stay apart from others, and read back from a results file.
std::string spelled_out(const std::string& name) {
  if (as_utf8(name) == name) return name;
  std::string spelled;
  for (const unsigned char c : name)
    spelled += c > 127 ? fmt::format("%{:02X}", c) : std::string(1, c);
  return spelled;
}

/// A file goes by its stem, or else by its path.
std::string name_of_file(const OwnFile& file, const std::vector<OwnFile>& all,
                         const std::set<std::string>& taken) {
  const auto wish_of = [](const OwnFile& each) {
    return each.shared_name.empty() ? each.path.stem().string() : each.shared_name;
  };
  const std::string wish = wish_of(file);
  const auto is_rival = [&](const OwnFile& other) {
    return &other != &file && other.kernel == file.kernel && same_name(wish_of(other), wish);
  };
  const bool is_taken =
      std::ranges::any_of(taken, [&](const std::string& name) { return same_name(name, wish); });
  if (std::ranges::none_of(all, is_rival) && (!is_taken || !file.shared_name.empty()))
    return spelled_out(is_taken ? wish + "/" : wish);
  return spelled_out(taken.contains(file.path) ? "." / file.path : file.path);
}

/// Whether the toolchain is for such a file. Another goes to the usual compiler.
bool takes(const Toolchain& toolchain, const Variant& variant) {
  return language_of("file" + toolchain.takes) == language_of(variant.source) &&
         (variant.is_classic || toolchain.transform.empty());
}

Variant under(const Toolchain& toolchain, Variant variant) {
  variant.toolchain = toolchain;
  variant.built_on_demand = true;
  variant.compiled_with = "";
  if (variant.why_failed.empty()) variant.why_skipped = toolchain.why_missing;
  return variant;
}

/// One for each combination of macros and each toolchain that takes it.
void add_builds(const Variant& file, const Request& request, std::vector<Variant>& variants) {
  if (file.is_script()) return variants.push_back(file);
  for (std::vector<std::string> details : macro_combinations(request.macros)) {
    Variant variant = file;
    variant.macros = details;
    const auto add = [&](Variant build) {
      if (!details.empty()) build.name += "[" + join(details, " ") + "]";
      variants.push_back(std::move(build));
    };
    const std::size_t before = variants.size();
    for (const Toolchain& toolchain : request.toolchains) {
      if (!takes(toolchain, variant)) continue;
      details.push_back(toolchain.name);
      add(under(toolchain, variant));
      details.pop_back();
    }
    if (variants.size() == before) add(variant);
  }
}

/// The harness sets these macros for each case.
void refuse_case_macro(const std::string& macro, const std::vector<Kernel>& kernels) {
  const std::string name = macro.substr(0, macro.find('='));
  std::string option = name.ends_with("_DATASET")                                 ? "--dataset"
                       : name == "DATA_TYPE" || name.starts_with("DATA_TYPE_IS_") ? "--type"
                                                                                  : "";
  for (const Kernel& kernel : kernels)
    if (std::ranges::count(kernel.header().size_names(), name) > 0) option = "--size";
  if (!option.empty())
    throw UsageError(fmt::format("-D{} would change the case: use {} for that", macro, option));
}

void require_fit(const Compilers& compilers, const std::vector<Kernel>& kernels) {
  for (const std::string& compiler : {compilers.cc, compilers.cxx, compilers.nvcc})
    if (!compiler.empty() &&
        !run_to_end({"sh", "-c", "command -v \"$0\"", split(compiler, ' ').front()}).succeeded)
      throw UsageError("the compiler '" + compiler + "' was not found");
  const std::string flags = join({compilers.cflags, compilers.cxxflags, compilers.nvccflags}, " ");
  for (const std::string& flag : split(replaced(flags, "-D ", "-D"), ' '))
    if (flag.starts_with("-D")) refuse_case_macro(flag.substr(2), kernels);
}

void warn_if_unused(const std::string& macro, const std::vector<OwnFile>& files) {
  const std::string name = macro.substr(0, macro.find('='));
  for (const OwnFile& file : files)
    if (read_file(file.path).find(name) != std::string::npos) return;
  warn("the macro " + name + " is in none of your files, unless in a header");
}

}  // namespace

std::map<std::string, std::vector<Variant>> own_variants(const Request& request,
                                                         const std::vector<Kernel>& kernels,
                                                         const std::set<std::string>& taken) {
  if (request.own_files.empty() && !request.macros.empty())
    throw UsageError("-D is for the files given to --with; built-in variants have --knob");
  require_fit(request.compilers, kernels);
  const std::vector<OwnFile> files = find_own_files(request, kernels);
  const std::vector<std::string> macros = macro_combinations(request.macros).front();
  for (const std::string& macro : macros)
    refuse_case_macro(macro, kernels);
  for (const std::string& macro : macros)
    warn_if_unused(macro, files);

  std::map<std::string, std::vector<Variant>> variants;
  for (const OwnFile& file : files) {
    Variant variant;
    variant.name = name_of_file(file, files, taken);
    variant.source = file.path;
    variant.origin = Origin::given;
    variant.built_on_demand = true;
    variant.is_classic = is_classic_program(file.path);
    if (language_of(file.path) == Language::none)
      variant.why_failed =
          printable(file.path.filename().string()) +
          " is not a variant: its name must end in .c, .cpp, .cc, .cxx, .cu or .py";
    add_builds(variant, request, variants[file.kernel]);
  }
  for (const Kernel& kernel : kernels)
    for (const Toolchain& toolchain :
         request.own_files.empty() ? request.toolchains : std::vector<Toolchain>()) {
      if (taken.contains(toolchain.name))
        throw UsageError("a toolchain cannot be named " + toolchain.name + ", as a variant is");
      Variant program = kernel.reference();
      program.name = toolchain.name;
      if (takes(toolchain, program)) variants[kernel.name()].push_back(under(toolchain, program));
    }
  return variants;
}

}  // namespace polybench
