// Lists what the GPU does in the last run, with CUPTI. That needs no right to the card's counters.
// Times are in seconds, and those of events count from the start of the run.
//
//   run SECONDS BUSY_SECONDS
//   work KIND COUNT SECONDS BYTES BLOCKS THREADS REGISTERS SHARED_BYTES NAME
//   event WORK STREAM START SECONDS         WORK is a place among the lines above
//   call COUNT SECONDS NAME                 of CUDA's runtime, on the host
//   phase SECONDS NAME                      the GPU's time on what was launched in it
//   refused REASON
#include <cuda_runtime.h>
#include <cupti_activity.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "harness/probes/interpose.hpp"
#include "harness/probes/probe.h"

namespace {

constexpr std::size_t buffer_bytes = 1 << 22, most_printed_events = 2000;

struct Total {
  double count = 0, seconds = 0;
};

/// All launches of one kernel, or all copies in one direction.
struct Work : Total {
  const char* kind;
  std::string name;
  /// The blocks are summed with their launches' times as weights.
  double bytes = 0, blocks = 0;
  int threads = 0, registers = 0, shared_bytes = 0;
};

struct Event {
  std::uint64_t start, end;
  std::size_t work;
  std::uint32_t stream, correlation;
};

struct Recording {
  std::uint64_t start = 0, end = 0;
  std::vector<Work> works;
  std::vector<Event> events;
  std::map<std::string, Total> calls;
  std::map<std::uint32_t, std::uint64_t> starts_of_calls;
  std::map<std::uint64_t, std::string> phases;
};

std::mutex mutex;
// Never destroyed, since CUPTI may hand over records while the process ends.
Recording& recording = *new Recording;

std::uint64_t now() {
  std::uint64_t nanoseconds = 0;
  cuptiGetTimestamp(&nanoseconds);
  return nanoseconds;
}

template <class Record> Work& add_event(const Record& record, const char* kind, const char* name) {
  std::vector<Work>& works = recording.works;
  auto work = std::find_if(works.begin(), works.end(), [&](Work& it) { return it.name == name; });
  if (work == works.end()) work = works.insert(work, {{}, kind, name});
  work->count++;
  work->seconds += 1e-9 * (record.end - record.start);
  recording.events.push_back({record.start, record.end,
                              static_cast<std::size_t>(work - works.begin()), record.streamId,
                              record.correlationId});
  return *work;
}

// Later versions of these records only add fields at the end.
void add_launch(const CUpti_ActivityKernel9& launch) {
  if (std::strstr(launch.name, "polybench_first_launch")) return;
  Work& work = add_event(launch, "kernel", launch.name);
  work.blocks += 1e-9 * (launch.end - launch.start) * launch.gridX * launch.gridY * launch.gridZ;
  work.threads = std::max(work.threads, launch.blockX * launch.blockY * launch.blockZ);
  work.registers = launch.registersPerThread;
  work.shared_bytes = launch.staticSharedMemory + launch.dynamicSharedMemory;
}

void add_copy(const CUpti_ActivityMemcpy5& copy) {
  const char* name = copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD   ? "copy to the GPU"
                     : copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ? "copy to the host"
                                                                        : nullptr;
  const bool is_pageable = copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
                           copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
  const char* kind = !name ? "fill" : is_pageable ? "pageable-copy" : "copy";
  add_event(copy, kind, name ? name : "copy on the GPU").bytes += copy.bytes;
}

void add_call(const CUpti_ActivityAPI& call) {
  recording.starts_of_calls.emplace(call.correlationId, call.start);
  const char* name = nullptr;
  if (call.kind != CUPTI_ACTIVITY_KIND_RUNTIME || call.start < recording.start ||
      call.start > recording.end ||
      cuptiGetCallbackName(CUPTI_CB_DOMAIN_RUNTIME_API, call.cbid, &name) != CUPTI_SUCCESS)
    return;
  const std::string versioned = name;  // such as cudaMalloc_v3020
  Total& total = recording.calls[versioned.substr(0, versioned.find('_'))];
  total.count++;
  total.seconds += 1e-9 * (call.end - call.start);
}

void lend_buffer(std::uint8_t** buffer, std::size_t* bytes, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(*bytes = buffer_bytes));
  *most_records = 0;
}

void read_buffer(CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t used) {
  const std::lock_guard lock(mutex);
  for (CUpti_Activity* record = nullptr;
       cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      add_launch(*reinterpret_cast<CUpti_ActivityKernel9*>(record));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      add_copy(*reinterpret_cast<CUpti_ActivityMemcpy5*>(record));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      const auto& fill = *reinterpret_cast<CUpti_ActivityMemset4*>(record);
      add_event(fill, "fill", "cudaMemset").bytes += fill.bytes;
    } else {
      add_call(*reinterpret_cast<CUpti_ActivityAPI*>(record));
    }
  }
  std::free(buffer);
}

void switch_activities(CUptiResult (*change)(CUpti_ActivityKind)) {
  for (const CUpti_ActivityKind kind :
       {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMSET, CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_DRIVER})
    if (const CUptiResult result = change(kind); result != CUPTI_SUCCESS) {
      const char* reason = "";
      cuptiGetResultString(result, &reason);
      std::printf(PROBE_MARK "refused %s\n", reason);
      return;
    }
}

__global__ void polybench_first_launch() {}

double busy_seconds() {
  std::uint64_t busy = 0, reached = 0;
  for (const Event& event : recording.events) {
    busy += std::max(event.end, reached) - std::max(event.start, reached);
    reached = std::max(event.end, reached);
  }
  return 1e-9 * busy;
}

void print_phases() {
  std::map<std::string, double> seconds;
  for (const Event& event : recording.events) {
    const auto next = recording.phases.upper_bound(recording.starts_of_calls[event.correlation]);
    if (next != recording.phases.begin())
      seconds[std::prev(next)->second] += 1e-9 * (event.end - event.start);
  }
  for (const auto& [start, name] : recording.phases)
    if (const auto first = seconds.extract(name))
      std::printf(PROBE_MARK "phase %g %s\n", first.mapped(), name.c_str());
}

__attribute__((destructor)) void print_all() {
  std::vector<Event>& events = recording.events;
  std::sort(events.begin(), events.end(), [](auto& a, auto& b) { return a.start < b.start; });
  if (recording.end == 0) return;
  const auto since_start = [](std::uint64_t time) {
    return time > recording.start ? 1e-9 * (time - recording.start) : 0;
  };
  const std::uint64_t end = std::max(recording.end, events.empty() ? 0 : events.back().end);
  std::printf(PROBE_MARK "run %g %g\n", since_start(end), busy_seconds());
  for (const Work& work : recording.works)
    std::printf(PROBE_MARK "work %s %.0f %g %.0f %.0f %d %d %d %s\n", work.kind, work.count,
                work.seconds, work.bytes, work.blocks / std::max(work.seconds, 1e-12), work.threads,
                work.registers, work.shared_bytes, work.name.c_str());
  for (std::size_t at = 0; at < std::min(events.size(), most_printed_events); at++)
    std::printf(PROBE_MARK "event %zu %u %.9f %g\n", events[at].work, events[at].stream,
                since_start(events[at].start), 1e-9 * (events[at].end - events[at].start));
  for (const auto& [name, total] : recording.calls)
    std::printf(PROBE_MARK "call %.0f %g %s\n", total.count, total.seconds, name.c_str());
  print_phases();
}

}  // namespace

PROBE_EXPORT void polybench_probe_begin(const polybench_probed_run* /*run*/) {
  [[maybe_unused]] static const CUptiResult once =
      cuptiActivityRegisterCallbacks(lend_buffer, read_buffer);
  switch_activities(cuptiActivityEnable);
  // CUPTI sets up its buffers in the first launch, which takes milliseconds.
  polybench_first_launch<<<1, 1>>>();
  cudaDeviceSynchronize();
  cuptiActivityFlushAll(0);
  recording = {};
  recording.end = ~0ULL;
  recording.start = now();
}

PROBE_EXPORT void polybench_probe_end(const polybench_probed_run* /*run*/) {
  recording.end = now();
  cudaDeviceSynchronize();
  switch_activities(cuptiActivityDisable);
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

PROBE_EXPORT void polybench_begin_phase(const char* name) {
  constexpr std::size_t most_bytes = 80;
  const std::lock_guard lock(mutex);
  recording.phases[now()] = std::string(name).substr(0, most_bytes);
}
