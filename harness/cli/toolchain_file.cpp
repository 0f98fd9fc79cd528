#include "harness/cli/toolchain_file.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/catalog/catalog.hpp"
#include "harness/catalog/user_flags.hpp"
#include "harness/results/columns.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"
#include "harness/toml/toml_file.hpp"

namespace polybench {
namespace {

std::filesystem::path toolchain_file(const std::string& name) {
  if (lower_case(name).ends_with(".toml")) return name;
  const std::filesystem::path folder = Folders::of_this_program().source / "toolchains";
  std::set<std::string> known;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder))
    if (file.extension() == ".toml") known.insert(file.stem());
  return folder / (match_name("toolchain", name, {known.begin(), known.end()}) + ".toml");
}

Toolchain read_toolchain(const std::filesystem::path& file) {
  const std::map<std::string, std::string Toolchain::*> fields = {
      {"takes", &Toolchain::takes},    {"transform", &Toolchain::transform},
      {"output", &Toolchain::output},  {"compiler", &Toolchain::compiler},
      {"flags", &Toolchain::flags},    {"version", &Toolchain::version},
      {"install", &Toolchain::install}};
  std::vector<std::string> keys;
  keys.reserve(fields.size());
  for (const auto& field : fields)
    keys.push_back(field.first);

  Toolchain toolchain{file.stem()};
  for (const TomlSetting& setting : read_toml(file)) {
    if (!setting.tables.empty())
      throw UsageError("unknown table [" + setting.tables.front() + "]: keys stand at the top");
    toolchain.*fields.at(match_name("key", setting.key, keys)) =
        replaced(join(setting.values, " "), "{folder}", shell_quoted(absolute(file).parent_path()));
  }
  if (language_of("file" + toolchain.takes) > Language::cuda)
    throw UsageError("takes must be .c, .cpp or .cu");
  if (language_of(toolchain.output) > Language::cuda ||
      toolchain.output.find('/') != std::string::npos)
    throw UsageError("output must be the name of a C, C++ or CUDA file, without a folder");
  if (!toolchain.transform.empty() && toolchain.transform.find("{source}") == std::string::npos)
    throw UsageError("transform must name its input as {source}");
  return toolchain;
}

}  // namespace

std::vector<Toolchain> read_toolchains(const std::vector<std::string>& names) {
  std::vector<Toolchain> toolchains;
  for (const std::string& name : names) {
    const std::filesystem::path file = toolchain_file(trimmed(name));
    if (std::ranges::count(toolchains, file.stem().string(), &Toolchain::name) > 0)
      throw UsageError(printable("two toolchains are named " + file.stem().string()));
    try {
      toolchains.emplace_back(read_toolchain(file)).inspect();
    } catch (const std::runtime_error& error) {
      throw UsageError(printable(fmt::format("{}: {}", file.string(), error.what())));
    }
  }
  return toolchains;
}

}  // namespace polybench
