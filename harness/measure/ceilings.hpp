#pragma once

#include "harness/api/ceiling_probe.hpp"
#include "harness/results/result.hpp"

namespace polybench {

struct MeasuredCeilings {
  Ceilings ceilings;
  /// False if typical samples fell far short of the best, as they do on a busy machine.
  bool steady = true;
};

/// The best that any of the probe's workloads reaches on a back end that has been started.
MeasuredCeilings measure_ceilings(Backend& backend, const CeilingProbe& probe);

}  // namespace polybench
