#include "harness/catalog/module_builder.hpp"

#include <fmt/core.h>

#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

std::string c_string(const std::string& text) {
  std::string literal = "\"";
  for (const unsigned char c : text)
    literal += c == '"' || c == '\\' || c < ' ' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return literal + '"';
}

std::string make_setting(const std::string& name, const std::string& value) {
  std::string setting = name + "=";
  for (const char c : value)
    setting.append(c == '$' ? 2 : 1, c);
  return setting;
}

/// Make sees only a copy of the file under a plain name, so the user's name can be anything. The
/// copy's folder is named by everything that goes into the module, and serves as a cache.
void build(Variant& variant, const Kernel& kernel, std::vector<std::string> settings) {
  const Folders& folders = Folders::of_this_program();
  const fs::path source = fs::absolute(variant.source);
  std::string text = read_file(source);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);  // only legal at the very start
  text = fmt::format("#line 1 {}\n{}", c_string(source), text);

  settings.push_back(make_setting("KERNEL_FOLDER", kernel.folder()));
  const fs::path folder =
      folders.build / "cache" /
      fmt::format("{:016x}", std::hash<std::string>()(join(settings, "\n") + text));
  const fs::path copy = folder / ("source" + source.extension().string());
  if (!fs::exists(copy)) {
    fs::create_directories(folder);
    // For the headers that lie beside the file.
    std::error_code already_there;
    fs::create_directory_symlink(source.parent_path(), folder / "beside", already_there);
    replace_file(copy, text);
  }

  variant.module = copy.string() + ".so";
  std::vector<std::string> command = {
      "env",
      "-u",
      "MAKEFLAGS",
      "make",
      "-s",
      "-C",
      folders.source,
      "-f",
      "make/module.mk",
      make_setting("BUILD", fs::relative(folders.build, folders.source)),
      make_setting("SOURCE", fs::relative(copy, folders.source))};
  command.insert(command.end(), settings.begin(), settings.end());
  const Finished make = run_to_end(command);
  variant.why_skipped = variant.why_failed = "";
  if (make.succeeded)
    variant.inspect_module();
  else
    variant.why_failed = "it does not compile:\n" + make.output;
}

}  // namespace

Variant build_variant(const Kernel& kernel, const fs::path& file, const Compilers& compilers) {
  Variant variant;
  variant.name = file.stem();
  variant.source = file;
  build(variant, kernel,
        {make_setting("EXT_CXXFLAGS", compilers.cxxflags),
         make_setting("EXT_NVCCFLAGS", compilers.nvccflags)});
  return variant;
}

Variant build_classic(const Kernel& kernel, Variant classic, ElementType type, const Sizes& sizes,
                      const Compilers& compilers) {
  std::vector<std::string> parameters, arguments, size_macros;
  for (const ClassicParameter& parameter : kernel.define(type, sizes).classic_parameters) {
    const std::string name = fmt::format("polybench_argument{}", parameters.size());
    parameters.push_back(parameter.type + " " + name);
    arguments.push_back(parameter.constant.empty() ? name : parameter.constant);
  }
  for (const auto& [name, value] : sizes)
    size_macros.push_back(fmt::format("-D{}={}", name, value));

  std::vector settings = {make_setting("ELEMENT_TYPE", name_of(type)),
                          make_setting("SIZE_MACROS", join(size_macros, " ")),
                          make_setting("PARAMETERS", join(parameters)),
                          make_setting("ARGUMENTS", join(arguments)),
                          make_setting("EXT_CFLAGS", compilers.cflags)};
  if (!compilers.cc.empty()) settings.push_back(make_setting("CC", compilers.cc));
  build(classic, kernel, settings);
  return classic;
}

}  // namespace polybench
