#include "harness/classic/preprocessed.hpp"

#include <algorithm>
#include <set>

#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// Quoted text is passed over.
void append_tokens(const std::string& line, Tokens& tokens) {
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t start = at++;
    const char first = line[start];
    if (first == '"' || first == '\'') {
      while (at < line.size() && line[at] != first)
        at += line[at] == '\\' ? 2 : 1;
      at++;
    } else if (first > ' ') {
      while (is_word_character(first) && is_word_character(line[at]))
        at++;
      tokens.push_back(line.substr(start, at - start));
    }
  }
}

/// The name before the parameters. Empty if this is not the head of a function.
std::string name_in_head(const Tokens& head) {
  int depth = 0;
  for (std::size_t at = 1; at < head.size() && (depth > 0 || head[at] != "="); at++) {
    if (depth == 0 && head[at] == "(" && !head[at - 1].starts_with("__")) return head[at - 1];
    depth += head[at] == "(" ? 1 : head[at] == ")" ? -1 : 0;
  }
  return "";
}

}  // namespace

bool holds(const Tokens& tokens, const std::string& token) {
  return std::ranges::find(tokens, token) != tokens.end();
}

bool branches_on(const std::string& source, const Tokens& macros) {
  for (const std::string& line : split(replaced(source, "\\\n", ""), '\n')) {
    if (!trimmed(line).starts_with('#')) continue;
    Tokens tokens;
    append_tokens(line, tokens);
    std::erase(tokens, "(");
    if (tokens.size() < 2 || (tokens[1] != "if" && tokens[1] != "elif")) continue;
    for (std::size_t at = 2; at < tokens.size(); at++)
      if (tokens[at - 1] != "defined" && holds(macros, tokens[at])) return true;
  }
  return false;
}

std::optional<Extent> Extent::of(const Tokens& expression) {
  Extent extent;
  Index sign = 1;
  bool has_term = false;
  for (const std::string& token : expression) {
    if (token == "+" || token == "-") {
      sign = token == "+" ? 1 : -1;
    } else if (std::isdigit(static_cast<unsigned char>(token[0]))) {
      extent.offset += sign * std::min(std::strtoll(token.c_str(), nullptr, 0), 1LL << 40);
      has_term = true;
    } else if (token == ")" || (token == "(" && sign > 0) || token == "const" ||
               token == "static" || token.find("restrict") != std::string::npos) {
      continue;
    } else if (is_word_character(token[0]) && extent.name.empty() && sign > 0) {
      extent.name = token;
      has_term = true;
    } else {
      return std::nullopt;
    }
  }
  return has_term ? std::optional(extent) : std::nullopt;
}

Preprocessed::Preprocessed(const std::string& text) {
  std::set<std::string> foreign_files;
  bool is_foreign = false;
  Tokens tokens;
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with("# ") && line.find('"') != std::string::npos) {
      // As in: # 1 "/usr/include/stdio.h" 1 3 4, where 1 enters a file and 3 marks the system's.
      const std::string file = line.substr(line.find('"'), line.rfind('"') - line.find('"'));
      if (line.find("\" 1 3") != std::string::npos || file.starts_with("\"<") ||
          file.find("/bin/../") != std::string::npos)
        foreign_files.insert(file);
      is_foreign = foreign_files.contains(file);
    } else if (is_foreign) {
      continue;
    } else if (trimmed(line).starts_with('#')) {
      add_directive(line);
    } else {
      append_tokens(line, tokens);
    }
  }
  find_functions(tokens);
}

void Preprocessed::add_directive(const std::string& line) {
  Tokens words;
  append_tokens(line, words);
  if (words.size() < 3) return;
  if (words[1] == "pragma") {
    pragmas_.push_back(words[2]);
    // Its clauses can have sizes, as in map(to: x[0:N]).
    outside_.insert(outside_.end(), words.begin() + 3, words.end());
  }
  if (words[1] == "undef") macros_.erase(words[2]);
  if (words[1] != "define") return;
  const bool has_parameters = line.starts_with("#define " + words[2] + "(");
  macros_[words[2]] = has_parameters ? Tokens() : Tokens(words.begin() + 3, words.end());
}

void Preprocessed::find_functions(const Tokens& tokens) {
  Tokens head, *body = nullptr;
  int depth = 0;
  for (const std::string& token : tokens) {
    if (depth > 0) {
      depth += token == "{" ? 1 : token == "}" ? -1 : 0;
      body->push_back(token);
    } else if (token != "{" && token != "}" && token != ";") {
      head.push_back(token);
    } else {
      const std::string name = token == "{" ? name_in_head(head) : "";
      const bool is_scope = holds(head, "namespace") || head == Tokens{"extern"};
      if (!name.empty()) functions_[name].head = head;
      body = name.empty() ? &outside_ : &functions_[name].body;
      depth = token == "{" && !is_scope ? 1 : 0;
      outside_.insert(outside_.end(), head.begin(), head.end());
      head.clear();
    }
  }
}

const Tokens& Preprocessed::head_of(const std::string& function) const {
  static const Tokens none;
  const auto found = functions_.find(function);
  return found == functions_.end() ? none : found->second.head;
}

Tokens Preprocessed::code_reached_from(const std::string& function) const {
  Tokens code = {function};
  std::set<std::string> reached;
  for (std::size_t at = 0; at < code.size(); at++)
    if (const auto called = functions_.find(code[at]);
        called != functions_.end() && reached.insert(called->first).second)
      code.insert(code.end(), called->second.body.begin(), called->second.body.end());
  return code;
}

bool Preprocessed::uses_outside_main(const std::string& name) const {
  return holds(outside_, name) || std::ranges::any_of(functions_, [&](const auto& function) {
           return function.first != "main" && holds(function.second.body, name);
         });
}

std::vector<std::optional<Extent>> Preprocessed::extents_of(const std::string& function,
                                                            const std::string& parameter) const {
  const Tokens& head = head_of(function);
  std::vector<std::optional<Extent>> extents;
  auto at = std::find(std::ranges::find(head, function), head.end(), parameter);
  if (at == head.end()) return extents;
  at = std::find_if(at + 1, head.end(), [](const std::string& token) { return token != ")"; });
  while (at != head.end() && *at == "[") {
    const auto end = std::find(at, head.end(), "]");
    extents.push_back(Extent::of({at + 1, end}));
    at = end == head.end() ? end : end + 1;
  }
  return extents;
}

}  // namespace polybench
