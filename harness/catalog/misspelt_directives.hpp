// Compilers pass over a pragma that they do not know, so a typing error leaves a loop sequential.
// Their own warning is no help, since it also meets `#pragma scop` and other tools' pragmas.
#pragma once

#include <filesystem>
#include <string>

namespace polybench {

/// A warning for each pragma in the file that seems meant for OpenMP or OpenACC, but is of neither.
std::string misspelt_directives(const std::filesystem::path& source);

}  // namespace polybench
