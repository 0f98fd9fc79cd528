#pragma once

#include "harness/judge/judge.hpp"
#include "harness/sensors/nsight.hpp"

namespace polybench {

/// Makes one checked run under ncu, and gives the launches that these options select. Throws
/// `Unavailable` with the cause, and `StepFailure` if the run is wrong.
std::vector<ProfiledLaunch> profile_launches(Judge& judge, Subject subject, const NcuSession& ncu,
                                             const std::vector<std::string>& options);

/// Fills in those of a timed outcome's counters that are ncu's, if the subject runs CUDA.
void count_on_gpu(Judge& judge, const Subject& subject, Outcome& outcome);

}  // namespace polybench
