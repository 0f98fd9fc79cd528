#pragma once

#include "harness/cli/command.hpp"

namespace polybench {

/// Gives the command's options the values in a TOML file, unless the command line has set them.
void apply_config_file(CLI::App& command, const std::string& file);

}  // namespace polybench
