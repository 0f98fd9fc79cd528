// The side that loads and runs a variant's code.
#pragma once

#include <functional>

#include "harness/worker/job.hpp"

namespace polybench {

/// Does the job in this process, and calls `send` after each task.
void do_job(const Job& job, const std::function<void(const Reply&)>& send);

/// The hidden command `polybench worker DESCRIPTOR`: a job on standard input, replies to that
/// descriptor. Standard output is left to the variant.
int worker_main(int reply_descriptor);

}  // namespace polybench
