// As much of a C program's structure as its brackets show.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace polybench {

/// Names and numbers whole, and every other character alone.
using Tokens = std::vector<std::string>;

struct COutline {
  struct Function {
    std::vector<Tokens> parameters;
    Tokens body;
  };

  std::map<std::string, Function> functions;
  /// For `typedef float real;`, from real to float.
  std::map<std::string, std::string> aliases;
  /// All that is outside the functions' bodies.
  Tokens outside;

  /// Comments, quoted text and the preprocessor's lines are passed over.
  explicit COutline(const std::string& text);

  /// The bodies of this function and of all that it names, directly or not.
  Tokens code_reached_from(const std::string& function) const;
};

}  // namespace polybench
