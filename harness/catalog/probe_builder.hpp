#pragma once

#include <filesystem>

namespace polybench {

/// The module of a probe whose source is given from the top of the tree. It is built when it is
/// first needed. Throws `Unavailable` with the compiler's messages if that fails.
std::filesystem::path built_probe(const std::filesystem::path& source);

}  // namespace polybench
