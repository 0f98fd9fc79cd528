#pragma once

#include "harness/results/result.hpp"

namespace polybench {

/// The host and the build. Devices are added by whoever finds them.
Machine describe_machine();

}  // namespace polybench
