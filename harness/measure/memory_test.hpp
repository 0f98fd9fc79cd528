#pragma once

#include "harness/api/backend.hpp"
#include "harness/results/result.hpp"

namespace polybench {

/// Writes patterns over this share of the device's free memory, and reads them back. Where the
/// device grants less, `tested_bytes` is less.
Outcome test_memory(Backend& backend, double share, double& tested_bytes);

}  // namespace polybench
