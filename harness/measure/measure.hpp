#pragma once

#include "harness/measure/trial.hpp"
#include "harness/results/result.hpp"

namespace polybench {

/// Runs the trial once and judges it.
Outcome verify(Trial& trial);

/// Times the trial. The first run, the last and each one under counters are judged, and a wrong one
/// leaves no times.
Outcome measure(Trial& trial);

}  // namespace polybench
