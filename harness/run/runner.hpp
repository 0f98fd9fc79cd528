#pragma once

#include "harness/plan/plan.hpp"
#include "harness/run/ledger.hpp"
#include "harness/support/last_words.hpp"

namespace polybench {

/// Carries the plan out, except where the ledger has a result that still holds, and enters each
/// result as soon as it is known.
void run_plan(const Plan& plan, const Request& request, Devices& devices, Ledger& ledger,
              const LastWords& last_words);

}  // namespace polybench
