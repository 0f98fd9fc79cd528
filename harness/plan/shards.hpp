// Splits a sweep by whole cases, so that the variants that are compared stay on one machine.
#pragma once

#include "harness/plan/plan.hpp"

namespace polybench {

/// The headings of all the shards' files, with nothing done yet. The split depends on nothing but
/// the cases.
std::vector<Shard> describe_shards(const std::vector<Batch>& batches, std::uint64_t seed,
                                   int shards);

}  // namespace polybench
