#pragma once

#include "harness/worker/job.hpp"

namespace polybench {

/// Does the job in a worker process, so that a crash or a hang costs one task. There is a reply for
/// each task up to the first that is wrong or fails.
std::vector<Reply> supervise(const Job& job);

/// Sees the replies so far, at least twice a second, and says whether the job is to go on.
using Onlooker = std::function<bool(const std::vector<Reply>&)>;
void supervise(const Job& job, const Onlooker& onlooker);

}  // namespace polybench
