#pragma once

#include "harness/results/result.hpp"

namespace polybench {

/// The host, the build and the ceilings. Devices are added by whoever finds them.
Machine describe_machine();

/// "0.1.0 (revision)"
std::string version_text();

std::string cpu_name();

/// Slurm's name for this machine, or else its host name.
std::string node_name();

}  // namespace polybench
