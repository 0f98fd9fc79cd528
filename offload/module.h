/* Stands before every file that has `omp target` or `acc` directives, in C or C++.

   POLYBENCH_OFFLOAD           "openmp-target" or "openacc"
   POLYBENCH_WHY_ON_HOST       the reason, if it is not compiled for a GPU
   POLYBENCH_HOST_AS_DEVICE    if its regions then still get copies of the arrays
   POLYBENCH_RESIDENT_ARRAYS   if the harness keeps the arrays on the GPU, as for a built-in one */
#ifndef POLYBENCH_OFFLOAD_MODULE_H
#define POLYBENCH_OFFLOAD_MODULE_H

#ifdef _OPENACC
#include <openacc.h>
#else
#include <omp.h>
#endif

#include "harness/api/manifest.h"

#ifndef POLYBENCH_WHY_ON_HOST
#define POLYBENCH_WHY_ON_HOST ""
#endif

#if defined(POLYBENCH_RESIDENT_ARRAYS)
#define POLYBENCH_OFFLOAD_ARRAYS POLYBENCH_OFFLOAD_RESIDENT
#elif defined(POLYBENCH_HOST_AS_DEVICE)
#define POLYBENCH_OFFLOAD_ARRAYS POLYBENCH_OFFLOAD_COPIED_ON_HOST
#else
#define POLYBENCH_OFFLOAD_ARRAYS 0
#endif

__attribute__((used, section(POLYBENCH_OFFLOAD_SECTION))) static const struct polybench_offload
    polybench_module_offload = {POLYBENCH_OFFLOAD_ARRAYS, POLYBENCH_OFFLOAD, POLYBENCH_WHY_ON_HOST};

#ifdef __cplusplus
extern "C" {
#endif

/* Makes the runtime use this GPU, and load the module's code for it. Gives 0 if it cannot. */
POLYBENCH_EXPORT __attribute__((weak)) int polybench_start_offload(int device) {
#ifdef _OPENACC
  if (device >= acc_get_num_devices(acc_device_nvidia)) return 0;
  acc_set_device_num(device, acc_device_nvidia);
#else
  if (device >= omp_get_num_devices()) return 0;
  omp_set_default_device(device);
  omp_target_free(omp_target_alloc(1, device), device);
#endif
  return 1;
}

#ifdef __cplusplus
}
#endif

#endif
