// Counts PAPI events in runs of their own, so that counting never disturbs a time.
#pragma once

#include "harness/measure/trial.hpp"
#include "harness/results/result.hpp"

namespace polybench {

/// Events that the machine can count in one run.
using CounterPass = std::vector<Counter*>;

/// Puts each counter in the first pass that has room for it, or gives it its reason.
std::vector<CounterPass> plan_passes(std::vector<Counter>& counters);

/// Runs the trial once from restored inputs, and gives each counter its counts or its reason.
void run_pass(const CounterPass& pass, Trial& trial);

}  // namespace polybench
