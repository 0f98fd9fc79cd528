// The user's compilers and flags are shell text that make runs in the top folder of the source
// tree. These give the text that means there what it means in the current folder.
#pragma once

#include <string>

namespace polybench {

std::string shell_quoted(const std::string& text);
std::string anchored_compiler(const std::string& compiler);
std::string anchored_flags(const std::string& flags);

}  // namespace polybench
