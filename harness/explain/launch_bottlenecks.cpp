#include <fmt/format.h>

#include "harness/explain/bottlenecks.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// The share of the run in which the GPU neither computes nor copies.
double idle_share(const GpuProfile& profile) { return 1 - profile.busy_seconds / profile.seconds; }

void find_copies(const GpuProfile& profile, Findings& findings) {
  double count = 0, seconds = 0, bytes = 0, kernel_seconds = 0;
  bool is_pageable = false;
  for (const Timeline::Work& work : profile.timeline.works) {
    if (work.is_kernel()) kernel_seconds += work.seconds;
    if (!work.kind.ends_with("copy")) continue;
    count += work.count;
    seconds += work.seconds;
    bytes += work.bytes;
    is_pageable |= work.kind == "pageable-copy";
  }
  // The host also spends time on a copy: it stages pageable memory, and waits for each call.
  const double waiting = profile.calls_like({"Memcpy"}).seconds - seconds - kernel_seconds;
  const double share = seconds / profile.seconds +
                       std::clamp(waiting / profile.traced_seconds, 0.0, idle_share(profile));
  if (count == 0 || share < 0.25) return;
  findings.push_back(
      {"copies",
       "Copies between the host and the GPU take much of the time",
       fmt::format("{:.0f} copies move {} in {} of the run. The kernels take {}.", count,
                   bytes_text(bytes), percent(share), seconds_text(kernel_seconds)),
       std::string(count > 16
                       ? "Copy each array once in each direction, outside any loop, and keep "
                         "what lies between on the GPU."
                       : "Copy only the inputs to the GPU, and only the outputs back.") +
           (is_pageable ? " Pinned memory from cudaMallocHost is copied faster, and lets "
                          "cudaMemcpyAsync run beside a kernel."
                        : ""),
       {},
       false,
       share});
}

void find_allocations(const GpuProfile& profile, Findings& findings) {
  const GpuProfile::Calls calls = profile.calls_like({"Malloc", "Free", "HostAlloc", "egister"});
  // cudaFree also waits for the kernels before it.
  const double share = std::min(calls.seconds / profile.traced_seconds, idle_share(profile));
  if (share < 0.15) return;
  findings.push_back(
      {"allocation",
       "The GPU waits while memory is allocated and freed",
       fmt::format("{:.0f} calls such as cudaMalloc and cudaFree take {} of the run.", calls.count,
                   percent(share)),
       "Allocate one piece for all arrays, outside any loop. A variant can take scratch memory "
       "from its context, which costs no time.",
       {},
       false,
       share});
}

void find_gaps(const GpuProfile& profile, Findings& findings) {
  constexpr double many = 10, seconds_a_launch = 3e-6, least_host_seconds = 100e-6;
  double idle = idle_share(profile), launches = 0, kernel_seconds = 0;
  for (const Finding& earlier : findings)
    if (earlier.kind == "allocation") idle -= earlier.cost;
  for (const Timeline::Work& work : profile.timeline.works)
    if (work.is_kernel()) {
      launches += work.count;
      kernel_seconds += work.seconds;
    }
  const double waits = profile.calls_like({"Synchronize"}).count;
  const double on_host = 1 - profile.calls_like({"cuda"}).seconds / profile.traced_seconds;
  const double by_launches = std::min(1.0, launches * seconds_a_launch / profile.seconds);

  if (waits >= many && idle >= 0.25)
    findings.push_back(
        {"synchronisation",
         "The host waits for the GPU again and again",
         fmt::format("It waits {:.0f} times in one run, and the GPU is idle for {} of the time.",
                     waits, percent(idle)),
         "Remove cudaDeviceSynchronize between launches. The kernels of one stream run in order "
         "anyway, and the host can queue the next while one runs.",
         {},
         false,
         std::min(1.0, idle + 0.3)});
  else if (launches >= many && by_launches >= 1.0 / 3)
    findings.push_back(
        {"launch-overhead",
         "The launches are too many and too short",
         fmt::format(
             "There are {:.0f} launches of {} on average, and the GPU is idle for {} of the "
             "time. A launch costs about {} even if it does nothing.",
             launches, seconds_text(kernel_seconds / launches), percent(idle),
             seconds_text(seconds_a_launch)),
         "Move the host's loop into the kernel or its grid, so that one launch does more. Where "
         "each step needs the one before, record the launches as a CUDA graph.",
         {},
         false,
         by_launches});
  else if (const double share = std::min(idle, on_host);
           share >= 0.3 && share * profile.seconds > least_host_seconds)
    findings.push_back(
        {"host-work",
         "The GPU waits for code on the host",
         fmt::format("For {} of the run the GPU is idle and the host is outside "
                     "CUDA's calls.",
                     percent(share)),
         "Move the host's loops into kernels, or run them while a kernel is running.",
         {},
         false,
         share});
}

}  // namespace

void find_launch_bottlenecks(const GpuProfile& profile, Findings& findings) {
  find_copies(profile, findings);
  find_allocations(profile, findings);
  find_gaps(profile, findings);
}

}  // namespace polybench
