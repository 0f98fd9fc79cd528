#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/api/problem.hpp"

namespace polybench {

std::string lower_case(std::string_view text);
bool same_name(std::string_view a, std::string_view b);
std::string join(const std::vector<std::string>& items, std::string_view separator = ", ");
/// The pieces between separators, empty ones too.
std::vector<std::string> split(std::string_view text, char separator);
/// Whether any of these is somewhere in the text.
bool has_part(std::string_view text, std::initializer_list<std::string_view> parts);
/// What follows the first `words` in the text, or nothing.
std::string after(const std::string& text, std::string_view words);
std::string trimmed(std::string_view text);
std::string replaced(std::string text, std::string_view old_piece, std::string_view new_piece);
/// Letters, digits and underscores, as in C's names and numbers.
bool is_word_character(char c);
/// Sixteen hexadecimal digits that change whenever the bytes do.
std::string digest_text(std::string_view bytes);

/// The entry of `known` that equals `name` apart from case. Otherwise throws a `UsageError` that
/// calls it an unknown `what` and offers the nearest entry.
std::string match_name(std::string_view what, std::string_view name,
                       const std::vector<std::string>& known);

/// "1.5 GB"
std::string bytes_text(double bytes);
/// "12.3 ms"
std::string seconds_text(double seconds);
/// "M=38 N=42"
std::string sizes_text(const Sizes& sizes);
/// The same in whatever order an editor has left the sizes.
std::string sorted_sizes_text(const Sizes& sizes);
/// "depth=2 tile=96"
std::string knobs_text(const std::map<std::string, int>& knobs);

/// Writes a line to standard error, clearing a progress bar first.
void warn(std::string_view message);

}  // namespace polybench
