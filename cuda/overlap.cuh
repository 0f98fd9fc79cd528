// From sm_90 on, a kernel can be launched while the one before it still runs. That hides the gap
// between the two.
#pragma once

#include "cuda/variant.cuh"

namespace cuda {

/// Launches a kernel that calls `await_earlier_kernel` before it touches what others write or read.
template <class... Parameters>
void launch_early(Context& gpu, void (*kernel)(Parameters...), int blocks, int threads,
                  std::size_t shared_bytes, std::type_identity_t<Parameters>... arguments) {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{dim3(blocks), dim3(threads), shared_bytes,
                                  nullptr,      &early,        gpu.architecture() >= 900 && gpu.knob("early", {1, 0}) ? 1u : 0u};
  check(cudaLaunchKernelEx(&launch, kernel, arguments...));
}

/// Waits until the kernel before this one has ended, and lets the one after it be launched.
__device__ inline void await_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

}  // namespace cuda
