// From sm_90 on, a kernel can be launched while the one before it still runs. That hides most of
// the gap between the two.
#pragma once

#include "cuda/variant.cuh"

namespace cuda {

/// Launches kernels that call `await_earlier_kernel` before they touch what others write or read.
struct LaunchChain {
  cudaStream_t stream;
  bool overlaps;

  explicit LaunchChain(Context& gpu, cudaStream_t stream = nullptr)
      : stream(stream), overlaps(gpu.architecture() >= 900) {}

  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), Index blocks, int threads, std::size_t shared_bytes,
              std::type_identity_t<Parameters>... arguments) const {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t shape{dim3(blocks), dim3(threads), shared_bytes,
                                   stream,       &early,        overlaps ? 1U : 0U};
    check(cudaLaunchKernelEx(&shape, kernel, arguments...));
  }
};

/// Runs `launches(chain)` as a graph, since the host cannot keep up with many short launches.
template <class Launches> void run_chain(Context& gpu, Launches launches) {
  gpu.replay([&](cudaStream_t stream) { launches(LaunchChain(gpu, stream)); });
}

/// Lets the kernel after this one be launched, and waits until the one before it has ended.
__device__ inline void await_earlier_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

}  // namespace cuda
