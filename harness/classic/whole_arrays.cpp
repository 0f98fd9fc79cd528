#include "harness/classic/whole_arrays.hpp"

#include <fmt/format.h>

#include "harness/support/text.hpp"

namespace polybench {
namespace {

bool is_data_clause(const std::string& word) {
  return has_part(word, {"copy", "create", "present"}) || word == "delete" || word == "host" ||
         word == "self" || word == "device";
}

std::string with_extents(const std::string& directive, const DeclaredExtents& extents) {
  std::string result, clause;
  int depth = 0;
  for (std::size_t at = 0; at < directive.size();) {
    const std::size_t start = at++;
    while (is_word_character(directive[start]) && is_word_character(directive[at]))
      at++;
    const std::string token = directive.substr(start, at - start);
    result += token;
    depth += token == "(" || token == "[" ? 1 : token == ")" || token == "]" ? -1 : 0;
    if (depth == 0 && is_word_character(token[0])) clause = token;
    const std::size_t next = directive.find_first_not_of(" \t\r\n\\", at);
    if (depth == 1 && is_data_clause(clause) && extents.contains(token) &&
        next != std::string::npos && directive[next] != '[')
      result += "[0:" + extents.at(token) + "]";
  }
  return result;
}

/// From its opening brace to its closing one.
std::pair<std::size_t, std::size_t> body_of(const std::string& function, const std::string& text) {
  for (std::size_t at = 0; (at = text.find(function, at)) != std::string::npos;) {
    at = text.find_first_not_of(" \t\r\n", at + function.size());
    const std::size_t first = text.find_first_of("{;", at);
    if (first == std::string::npos) break;
    if (text[at] != '(' || text[first] != '{') continue;
    std::size_t end = first + 1;
    for (int depth = 1; depth > 0 && end < text.size(); end++)
      depth += text[end] == '{' ? 1 : text[end] == '}' ? -1 : 0;
    return {first, end};
  }
  return {0, 0};
}

}  // namespace

DeclaredExtents declared_extents(const Preprocessed& text, const Binding& binding) {
  DeclaredExtents extents;
  for (const Binding::Argument& argument : binding.arguments)
    if (const auto declared = text.extents_of(binding.function, argument.parameter.name);
        !declared.empty())
      if (const std::optional<Extent>& first = declared.front())
        extents[argument.parameter.name] = fmt::format("{}{:+}", first->name, first->offset);
  return extents;
}

std::string with_whole_arrays(const std::string& source, const std::string& function,
                              const DeclaredExtents& extents) {
  const auto [first, end] = body_of(function, source);
  std::vector<std::string> lines;
  for (const std::string& line : split(source.substr(first, end - first), '\n'))
    if (!lines.empty() && trimmed(lines.back()).ends_with('\\'))
      lines.back() += "\n" + line;
    else
      lines.push_back(line);
  for (std::string& line : lines)
    if (replaced(replaced(line, " ", ""), "\t", "").starts_with("#pragmaacc"))
      line = with_extents(line, extents);
  return source.substr(0, first) + join(lines, "\n") + source.substr(end);
}

}  // namespace polybench
