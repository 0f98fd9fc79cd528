#include "harness/catalog/module_builder.hpp"

#include <fmt/format.h>

#include "harness/catalog/compile_folders.hpp"
#include "harness/catalog/misspelt_directives.hpp"
#include "harness/catalog/user_flags.hpp"
#include "harness/sandbox/named_files.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// The macro that the file defines over the user's value, which would make a sweep time one thing.
std::string overridden_macro(const Variant& variant, const std::string& messages) {
  for (const std::string& macro : variant.macros) {
    std::string name = macro.substr(0, macro.find('='));
    for (const char* warning : {"\"{}\" redefined", "'{}' redefined", "'{}' macro redefined"})
      if (messages.find(replaced(warning, "{}", name)) != std::string::npos) return name;
  }
  return "";
}

/// Make keeps the command beside the module, with the libraries after a # and a number.
Paths software_named_for(const Variant& variant) {
  const std::string command = replaced(read_line(variant.module.string() + ".command"), " #", " ");
  const Finished shell =
      run_to_end({"sh", "-c", "cd \"$0\" && printf '%s\\0' " + command, compile_folders().source});
  return NamedFiles(split(shell.output, '\0')).software;
}

/// No name stands for the compiler of the build.
bool takes_gnu_options(const std::string& compiler) {
  const std::string name = std::filesystem::path(compiler).filename();
  return name.empty() || name == "cc" || name == "c++" || name.find("gcc") != std::string::npos ||
         name.find("g++") != std::string::npos || name.find("clang") != std::string::npos;
}

}  // namespace

Compilers Compilers::for_references() const {
  std::vector<std::string> kept;
  for (const std::string& flag : split(replaced(replaced(cflags, "-I ", "-I"), "-L ", "-L"), ' '))
    if (flag.starts_with("-I") || flag.starts_with("-L") || flag.starts_with("-l"))
      kept.push_back(flag);
  return {"", "", "", join(kept, " "), "", "", limits};
}

MakeJob job_for(const Variant& variant, const std::filesystem::path& kernel_folder,
                const Compilers& compilers) {
  MakeSettings settings = {{"KERNEL_FOLDER", kernel_folder}};
  const std::string& model = variant.offload_model;
  if (!model.empty()) settings["OFFLOAD"] = model;
  const auto choose = [&](Language language, const char* compiler_setting, std::string compiler,
                          const char* flags_setting, std::string flags) {
    if (language_of(variant.source) != language) return;
    // Its flags are for the file that its transform makes, if it has one.
    if (const auto& toolchain = variant.toolchain;
        toolchain &&
        language == language_of(toolchain->transform.empty() ? "file" + toolchain->takes
                                                             : toolchain->output)) {
      if (!toolchain->compiler.empty()) compiler = toolchain->compiler;
      if (!toolchain->flags.empty()) settings["CLASSIC_FLAGS"] = "";
      flags = toolchain->flags + " " + flags;
    }
    // Line numbers leave the code as it is. addr2line 2.40 takes the wrong file from DWARF 5.
    // A toolchain gets only its own flags, and for a GPU these would make the code slower.
    if (language != Language::cuda && model.empty() && !variant.toolchain &&
        takes_gnu_options(compiler))
      flags.insert(0, "-gdwarf-4 -g1 ");
    if (!compiler.empty()) settings[compiler_setting] = anchored_compiler(compiler);
    if (!compiler.empty() && !model.empty())
      settings[std::string("OFFLOAD_") + compiler_setting] = anchored_compiler(compiler);
    // Flags stand before the source, where the linker would drop a library as not yet needed.
    const bool links = language == Language::cpp && (" " + flags).find(" -l") != std::string::npos;
    settings[flags_setting] = (links ? "-Wl,--no-as-needed " : "") + anchored_flags(flags);
  };
  choose(Language::c, "CC", compilers.cc, "EXT_CFLAGS", compilers.cflags);
  choose(Language::cpp, "CXX", compilers.cxx, "EXT_CXXFLAGS", compilers.cxxflags);
  choose(Language::cuda, "NVCC", compilers.nvcc, "EXT_NVCCFLAGS", compilers.nvccflags);
  std::string& macros = settings["MACROS"];
  for (const std::string& macro : variant.macros)
    macros += " " + shell_quoted("-D" + macro);
  return {
      variant.source,
      numbered_text(variant.source),
      ".so",
      settings,
      {compilers.limits.seconds, compilers.limits.is_confined && variant.origin == Origin::given,
       compilers.limits.hiding}};
}

void build_module(Variant& variant, const MakeJob& job) {
  const Made made = make_cached(job);
  variant.module = made.product;
  variant.was_compiled_confined = job.limits.is_confined;
  variant.manifest = {};
  variant.why_skipped = variant.why_failed = variant.compiled_with = "";
  if (!made.succeeded)
    variant.why_failed = compile_failure(made.messages);
  else if (const std::string name = overridden_macro(variant, made.messages); !name.empty())
    variant.why_failed = fmt::format(
        "it defines {0} itself, so -D has no effect: put #ifndef {0} around that", name);
  else
    variant.inspect_module();
  variant.warnings = variant.usable() ? misspelt_directives(variant.source) + made.messages : "";
  if (variant.usable() && job.limits.is_confined)
    variant.named_software = software_named_for(variant);
}

}  // namespace polybench
