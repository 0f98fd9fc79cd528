#pragma once

#include "harness/plan/plan.hpp"
#include "harness/support/exit_status.hpp"

namespace polybench {

/// Searches the knobs of each variant on each case, stores the winners and prints a table. A budget
/// of 0 is the usual time for each.
ExitStatus tune(const Request& request, double budget_seconds);

}  // namespace polybench
