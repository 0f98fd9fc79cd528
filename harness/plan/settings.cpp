#include "harness/plan/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

// The classic kernels take their sizes as int.
constexpr Index most = std::numeric_limits<int>::max();
constexpr std::size_t most_combinations = 10'000;

Index parse_value(const std::string& subject, const std::string& text, Index least) {
  Index value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || end != text.data() + text.size())
    throw UsageError(fmt::format("{} must be a whole number, not '{}'", subject, text));
  const bool overflowed = error == std::errc::result_out_of_range;
  if (overflowed ? text.starts_with('-') : value < least)
    throw UsageError(fmt::format("{} must be at least {}, not {}", subject, least, text));
  if (overflowed || value > most)
    throw UsageError(
        fmt::format("{} overflows: it can be at most {}, not {}", subject, most, text));
  return value;
}

}  // namespace

ValuesByName parse_settings(const std::string& what, const std::vector<std::string>& items,
                            Index least, const std::function<std::string(std::string)>& spell) {
  ValuesByName values;
  std::string name;
  for (const std::string& item : items) {
    const std::size_t equals = item.find('=');
    if (equals != std::string::npos) name = spell(trimmed(item.substr(0, equals)));
    if (name.empty())
      throw UsageError(fmt::format("give a {} as NAME=VALUE, not '{}'", what, item));
    const std::string text = trimmed(equals == std::string::npos ? item : item.substr(equals + 1));
    // "N=1,000" is one thousand to its writer, and two sizes to us.
    if (equals == std::string::npos && text.size() == 3 && text.starts_with('0'))
      throw UsageError(
          fmt::format("write {} {} without separators: a comma starts another value", what, name));
    const Index value = parse_value(fmt::format("{} {}", what, name), text, least);
    if (std::ranges::count(values[name], value) == 0) values[name].push_back(value);
  }
  return values;
}

std::vector<Sizes> combinations(const Sizes& base, const ValuesByName& values) {
  std::vector<Sizes> all = {base};
  for (std::size_t position = 0; position < base.size(); position++) {
    const auto given = values.find(base[position].first);
    if (given == values.end()) continue;
    if (all.size() * given->second.size() > most_combinations)
      throw UsageError(
          fmt::format("the lists multiply to over {} combinations", most_combinations));
    std::vector<Sizes> extended;
    for (const Sizes& sizes : all)
      for (const Index value : given->second)
        extended.emplace_back(sizes)[position].second = value;
    all = std::move(extended);
  }
  return all;
}

std::vector<std::vector<std::string>> macro_combinations(const std::vector<std::string>& options) {
  std::vector<std::vector<std::string>> definitions;
  std::map<std::string, std::size_t> place_of;
  for (const std::string& option : options) {
    std::string name;
    for (const std::string& item : split(option, ',')) {
      const std::size_t equals = item.find('=');
      const bool is_value = equals == std::string::npos && !name.empty();
      if (!is_value) name = trimmed(item.substr(0, equals));
      const std::string value = is_value                      ? trimmed(item)
                                : equals == std::string::npos ? "1"
                                                              : trimmed(item.substr(equals + 1));
      if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) ||
          !std::ranges::all_of(name, is_word_character) || value.empty() ||
          value.find_first_of("\r\n") != std::string::npos)
        throw UsageError(fmt::format("give a macro as NAME=VALUE,VALUE, not '{}'", option));
      if (place_of.try_emplace(name, definitions.size()).second) definitions.emplace_back();
      const std::string definition = fmt::format("{}={}", name, value);
      if (auto& known = definitions[place_of[name]]; std::ranges::count(known, definition) == 0)
        known.push_back(definition);
    }
  }

  Sizes base;
  ValuesByName choices;
  for (const auto& of_name : definitions) {
    const std::string& key = base.emplace_back(of_name.front(), 0).first;
    for (Index choice = 0; choice < std::ssize(of_name); choice++)
      choices[key].push_back(choice);
  }
  std::vector<std::vector<std::string>> all;
  for (const Sizes& chosen : combinations(base, choices)) {
    all.emplace_back();
    for (std::size_t place = 0; place < chosen.size(); place++)
      all.back().push_back(definitions[place][chosen[place].second]);
  }
  return all;
}

}  // namespace polybench
