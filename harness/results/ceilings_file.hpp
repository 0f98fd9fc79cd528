// Measured ceilings are kept for later runs, in the user's cache folder.
#pragma once

#include <filesystem>

#include "harness/results/result.hpp"

namespace polybench {

/// Empty if the environment names no cache folder.
std::filesystem::path ceilings_file();

/// By `ceilings_key`. A file that cannot be used counts as empty, with a warning.
std::map<std::string, Ceilings> load_ceilings();

void save_ceilings(const std::map<std::string, Ceilings>& known);

}  // namespace polybench
