// The options of the commands that run variants.
#pragma once

#include "harness/cli/command.hpp"
#include "harness/plan/request.hpp"

namespace polybench {

void add_device_option(CLI::App& command, std::string& selector);
/// Which kernels, variants and sizes.
void add_case_options(CLI::App& command, Request& request);
/// How variants are compiled and started.
void add_process_options(CLI::App& command, Request& request);
/// How they are measured.
void add_timing_options(CLI::App& command, Request& request);

}  // namespace polybench
