#include "harness/catalog/c_outline.hpp"

#include <algorithm>
#include <set>

#include "harness/support/text.hpp"

namespace polybench {
namespace {

Tokens tokens_of(const std::string& text) {
  Tokens tokens;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at++;
    const char first = text[start];
    const auto skip_past = [&](const std::string& end) {
      at = std::min(text.find(end, at), text.size()) + end.size();
    };
    if (first == '#' || (first == '/' && text[at] == '/')) {
      skip_past("\n");
    } else if (first == '/' && text[at] == '*') {
      at++;
      skip_past("*/");
    } else if (first == '"' || first == '\'') {
      while (at < text.size() && text[at] != first)
        at += text[at] == '\\' ? 2 : 1;
      at++;
    } else if (first > ' ') {
      while (is_word_character(first) && is_word_character(text[at]))
        at++;
      tokens.push_back(text.substr(start, at - start));
    }
  }
  return tokens;
}

/// Of the function whose head ends `tokens`: its name, and its parameters.
std::string read_head(const Tokens& tokens, std::vector<Tokens>& parameters) {
  parameters.assign(1, {});
  int depth = 0;
  for (std::size_t at = tokens.size() - 2; at > 0; at--) {
    const std::string& token = tokens[at];
    depth += token == ")" ? 1 : token == "(" ? -1 : 0;
    if (depth < 0) return tokens[at - 1];
    if (depth == 0 && token == ",")
      parameters.emplace(parameters.begin());
    else
      parameters.front().insert(parameters.front().begin(), token);
  }
  return "";
}

}  // namespace

COutline::COutline(const std::string& text) {
  Tokens* current = &outside;
  int depth = 0;
  for (const std::string& token : tokens_of(text)) {
    const std::size_t count = outside.size();
    if (depth == 0 && token == "{" && count > 2 && outside.back() == ")") {
      Function function;
      const std::string name = read_head(outside, function.parameters);
      current = &(functions[name] = function).body;
    }
    if (depth == 0 && token == ";" && count > 2 && outside[count - 3] == "typedef")
      aliases[outside.back()] =
          aliases.contains(outside[count - 2]) ? aliases[outside[count - 2]] : outside[count - 2];
    current->push_back(token);
    depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    if (depth == 0) current = &outside;
  }
}

Tokens COutline::code_reached_from(const std::string& function) const {
  Tokens code = {function};
  std::set<std::string> reached;
  for (std::size_t at = 0; at < code.size(); at++)
    if (const auto called = functions.find(code[at]);
        called != functions.end() && reached.insert(called->first).second)
      code.insert(code.end(), called->second.body.begin(), called->second.body.end());
  return code;
}

}  // namespace polybench
