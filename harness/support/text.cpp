#include "harness/support/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); j++)
      diagonal = std::exchange(
          row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter != b[j] ? 1 : 0)}));
  }
  return row.back();
}

std::string three_digits(double value, std::string_view unit) {
  return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

bool same_name(std::string_view a, std::string_view b) { return lower_case(a) == lower_case(b); }

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items)
    text.append(&item == items.data() ? "" : separator).append(item);
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces(1);
  for (const char c : text)
    if (c == separator)
      pieces.emplace_back();
    else
      pieces.back() += c;
  return pieces;
}

bool has_part(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string::npos; });
}

std::string after(const std::string& text, std::string_view words) {
  const std::size_t at = text.find(words);
  return at == std::string::npos ? "" : text.substr(at + words.size());
}

std::string trimmed(std::string_view text) {
  constexpr const char* blanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return std::string(text.substr(0, text.find_last_not_of(blanks) + 1));
}

std::string replaced(std::string text, std::string_view old_piece, std::string_view new_piece) {
  for (std::size_t at = 0; (at = text.find(old_piece, at)) != std::string::npos;
       at += new_piece.size())
    text.replace(at, old_piece.size(), new_piece);
  return text;
}

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

std::string digest_text(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

std::string match_name(std::string_view what, std::string_view name,
                       const std::vector<std::string>& known) {
  if (known.empty()) throw UsageError(fmt::format("unknown {} '{}'", what, name));
  const auto distance = [&](const std::string& entry) {
    return edit_distance(lower_case(name), lower_case(entry));
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) == 0) return nearest;
  throw UsageError(fmt::format("unknown {} '{}': did you mean '{}'?{}", what, name, nearest,
                               known.size() <= 12 ? " The choices are " + join(known) + "." : ""));
}

std::string bytes_text(double bytes) {
  for (const char* unit : {"bytes", "kB", "MB", "GB", "TB", "PB"}) {
    if (bytes < 999.5) return three_digits(bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.3g} EB", bytes);
}

std::string seconds_text(double seconds) {
  if (seconds >= 0.9995) return three_digits(seconds, "s");
  if (seconds >= 0.9995e-3) return three_digits(seconds * 1e3, "ms");
  return three_digits(seconds * 1e6, "µs");
}

std::string sizes_text(const Sizes& sizes) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : sizes)
    settings.push_back(fmt::format("{}={}", name, value));
  return join(settings, " ");
}

std::string sorted_sizes_text(const Sizes& sizes) {
  const std::map<std::string, Index> sorted(sizes.begin(), sizes.end());
  return sizes_text({sorted.begin(), sorted.end()});
}

std::string knobs_text(const std::map<std::string, int>& knobs) {
  return sizes_text({knobs.begin(), knobs.end()});
}

void warn(std::string_view message) {
  fmt::print(stderr, "{}polybench: {}\n", isatty(STDERR_FILENO) ? "\r\033[K" : "", message);
}

}  // namespace polybench
