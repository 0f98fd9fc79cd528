#pragma once

#include "harness/plan/plan.hpp"

namespace polybench {

/// Carries the plan out, a batch at a time, and hands over each batch's results in the order of its
/// cases and variants.
void run_plan(const Plan& plan, const Request& request, Devices& devices,
              const std::function<void(std::vector<Result>)>& deliver);

}  // namespace polybench
