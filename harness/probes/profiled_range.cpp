// Shows ncu only the variant's launches, and not those with which the back end fills and checks the
// arrays. It needs `--profile-from-start off`.
#include "harness/probes/interpose.hpp"
#include "harness/probes/probe.h"

namespace {

void call_driver(const char* name) {
  if (void* function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name))
    reinterpret_cast<int (*)()>(function)();
}

}  // namespace

PROBE_EXPORT void polybench_probe_begin(const polybench_probed_run* /*run*/) {
  call_driver("cuProfilerStart");
}

PROBE_EXPORT void polybench_probe_end(const polybench_probed_run* /*run*/) {
  call_driver("cuProfilerStop");
}
