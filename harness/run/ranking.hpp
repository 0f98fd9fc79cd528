// Who is fastest. Only checked, right results have a rank, and each case has its own.
#pragma once

#include "harness/results/result.hpp"

namespace polybench {

/// For under the table of `run`.
std::string ranking_text(const Report& report);

/// The CSV of `run`, with a last column "rank".
std::string to_ranked_csv(const Report& report);

}  // namespace polybench
