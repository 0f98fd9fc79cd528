#pragma once

#include <filesystem>

#include "harness/cli/destination.hpp"

namespace polybench {

/// Writes what the files have, and names what they lack.
ExitStatus merge_into(const Destination& destination,
                      const std::vector<std::filesystem::path>& files);

}  // namespace polybench
