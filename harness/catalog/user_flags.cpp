#include "harness/catalog/user_flags.hpp"

#include <filesystem>

#include "harness/support/text.hpp"

namespace polybench {
namespace {

constexpr std::string_view path_options[] = {"-I", "-L", "-isystem", "-iquote", "-include"};

std::string anchored_path(const std::string& path) {
  const std::size_t start = path.find_first_not_of("'\"");
  if (start == std::string::npos || path.find_first_of("/~$`", start) == start) return path;
  return shell_quoted(std::filesystem::current_path()) + "/" + path;
}

}  // namespace

std::string shell_quoted(const std::string& text) {
  return "'" + replaced(text, "'", "'\\''") + "'";
}

std::string anchored_compiler(const std::string& compiler) {
  const bool is_path = split(compiler, ' ').front().find('/') != std::string::npos;
  return is_path ? anchored_path(compiler) : compiler;
}

std::string anchored_flags(const std::string& flags) {
  std::vector<std::string> words = split(flags, ' ');
  std::erase(words, "");
  for (std::size_t at = 0; at < words.size(); at++)
    for (const std::string_view option : path_options) {
      if (!words[at].starts_with(option)) continue;
      const bool is_apart = words[at] == option && at + 1 < words.size();
      std::string& word = words[is_apart ? ++at : at];
      const std::size_t start = is_apart ? 0 : option.size();
      word.replace(start, std::string::npos, anchored_path(word.substr(start)));
      break;
    }
  return join(words, " ");
}

}  // namespace polybench
