#include "harness/cli/config_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <set>
#include <sstream>

#include "harness/results/columns.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

/// CLI11 2.1 misreads a # in quotes, a list over several lines, and an open quote or bracket. So it
/// gets each setting on one line and without comments, and what is open is refused here.
std::string one_setting_a_line(const std::string& text) {
  std::string plain;
  int line_number = 0, open_lists = 0;
  for (const std::string& line : split(text, '\n')) {
    line_number++;
    char quote = 0;
    std::size_t end = 0;
    for (; end < line.size() && (quote || line[end] != '#'); end++) {
      const char c = line[end];
      if (quote == '"' && c == '\\')
        end++;
      else if (quote ? c == quote : c == '"' || c == '\'')
        quote = quote ? '\0' : c;
      else if (!quote)
        open_lists += c == '[' ? 1 : c == ']' ? -1 : 0;
    }
    const std::string kept = trimmed(line.substr(0, end));
    if (quote) throw UsageError(fmt::format("line {} lacks a closing quote", line_number));
    if (open_lists == 0 && !kept.empty() && kept.find('=') == std::string::npos &&
        !kept.ends_with(']'))
      throw UsageError(fmt::format("line {} is not KEY = VALUE", line_number));
    plain += kept + (open_lists == 0 ? "\n" : " ");
  }
  if (open_lists != 0) throw UsageError("a bracket lacks its partner");
  return plain;
}

std::vector<CLI::ConfigItem> read_config(const std::string& file) {
  if (std::filesystem::is_directory(file) || access(file.c_str(), R_OK) != 0)
    throw UsageError("it cannot be read");
  const std::string text = read_text(file);
  if (text.find('\0') != std::string::npos) throw UsageError("it is not UTF-8 text");
  std::istringstream stream(one_setting_a_line(text));
  CLI::ConfigTOML parser;
  std::vector<CLI::ConfigItem> items = parser.comment('\0')->from_config(stream);
  // The marks of a table's start and end.
  std::erase_if(items, [](const auto& item) { return item.name == "++" || item.name == "--"; });
  if (items.empty()) throw UsageError("it has no settings");
  return items;
}

void apply_items(CLI::App& command, const std::vector<CLI::ConfigItem>& items) {
  std::vector<std::string> keys;
  for (const CLI::Option* option : command.get_options())
    if (option->get_configurable()) keys.push_back(option->get_single_name());

  std::set<std::string> seen;
  for (CLI::ConfigItem item : items) {
    if (!item.parents.empty() && item.parents != std::vector{command.get_name()})
      throw UsageError(fmt::format("unknown table [{}]: keys stand at the top, or under [{}]",
                                   join(item.parents, "."), command.get_name()));
    const std::string key = match_name("key", replaced(item.name, "_", "-"), keys);
    if (!seen.insert(key).second) throw UsageError(key + " is given twice");
    std::erase(item.inputs, "");
    if (item.inputs.empty()) throw UsageError(key + " has no value");

    CLI::Option* option = command.get_option_no_throw("--" + key);
    if (!option) option = command.get_option(key);
    if (!option->empty()) continue;
    if (option->get_expected_min() == 0 && item.inputs != std::vector<std::string>{"true"}) {
      if (item.inputs == std::vector<std::string>{"false"}) continue;
      throw UsageError(key + " must be true or false");
    }
    option->add_result(item.inputs)->run_callback();
  }
}

}  // namespace

void apply_config_file(CLI::App& command, const std::string& file) {
  try {
    apply_items(command, read_config(file));
  } catch (const std::runtime_error& error) {
    throw UsageError(printable(fmt::format("{}: {}", file, error.what())));
  }
}

}  // namespace polybench
