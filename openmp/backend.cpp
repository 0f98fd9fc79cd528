// The CPU back ends: `openmp` when compiled with OpenMP, `seq` without. `host` is as `seq`, for
// scripts whose libraries start their own threads.
//
// The module is not linked with an OpenMP runtime. It borrows the one that the variant brought,
// whichever compiler's it is, so that pages are touched by the very threads that will use them.
#include "openmp/cpu_backend.hpp"

extern "C" POLYBENCH_EXPORT polybench::Backend* polybench_backend() {
  return new polybench::CpuBackend;
}
