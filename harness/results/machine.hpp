#pragma once

#include "harness/results/result.hpp"

namespace polybench {

/// The host, the build and the ceilings. Devices are added by whoever finds them.
Machine describe_machine();

}  // namespace polybench
