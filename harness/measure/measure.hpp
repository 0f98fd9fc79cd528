#pragma once

#include "harness/measure/tiled_trial.hpp"
#include "harness/measure/trial.hpp"
#include "harness/results/result.hpp"

namespace polybench {

/// Runs the trial once and judges it.
Outcome verify(Trial& trial);
Outcome verify(TiledTrial& trial);

/// Times the trial. The first run, the last and each one under counters are judged, and a wrong one
/// leaves no times.
Outcome measure(Trial& trial);
Outcome measure(TiledTrial& trial);

}  // namespace polybench
