#pragma once

#include "harness/worker/job.hpp"

namespace polybench {

/// Does the job in a worker process, so that a crash or a hang costs one task. There is a reply for
/// each task up to the first that is wrong or fails.
std::vector<Reply> supervise(const Job& job);

}  // namespace polybench
