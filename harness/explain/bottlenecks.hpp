// What holds a right variant back. Each function adds what it finds, with its cost.
#pragma once

#include "harness/explain/gpu_profile.hpp"
#include "harness/explain/profile.hpp"
#include "harness/explain/trace.hpp"

namespace polybench {

using Findings = std::vector<Finding>;

/// Threads that are missing, idle or waiting for each other.
void find_thread_bottlenecks(const Profile& profile, const Examination& examination,
                             Findings& findings);
/// Atomics, locks, divisions and calls.
void find_slow_operations(const Profile& profile, Findings& findings);
/// Hot loops without vector instructions, or with too little arithmetic for their loads.
void find_loop_bottlenecks(const Profile& profile, const Examination& examination,
                           Findings& findings);
/// Strides, false sharing, and data that is fetched again and again.
void find_memory_bottlenecks(const Profile& profile, const Trace& trace, const Problem& problem,
                             Findings& findings);

/// Copies, launches and whatever else keeps a GPU from running kernels.
void find_launch_bottlenecks(const GpuProfile& profile, Findings& findings);
/// What slows the kernels themselves.
void find_kernel_bottlenecks(const GpuProfile& profile, const Examination& examination,
                             Findings& findings);

/// Puts those findings in the terms of a model of directives, and adds what its runtimes cost.
void adapt_to_offload(const GpuProfile& profile, const std::string& model, Findings& findings);

/// A script's hot lines, and loops that the interpreter runs. Says whether it could be followed.
bool examine_script(Examination& examination, Explanation& explanation);

/// "43%"
inline std::string percent(double share) { return std::to_string(std::lround(100 * share)) + "%"; }

}  // namespace polybench
