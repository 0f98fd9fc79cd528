// EXPERIMENT
#pragma once
#include "cuda/progress.cuh"
#include "cuda/variant.cuh"
namespace cuda {
template <class T> __device__ void prefetch_span([[maybe_unused]] const T* from, [[maybe_unused]] Index count) {
#if __CUDA_ARCH__ >= 900
  const auto first = reinterpret_cast<std::uintptr_t>(from) / 16 * 16, end = reinterpret_cast<std::uintptr_t>(from + count) / 16 * 16;
  if (end > first) asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"(unsigned(end - first)));
#endif
}
template <class T> struct Clear {
  Vector<T> first, second;
  int mode;  // 0 ticket, 1 dependent launch, 2 memset, 3 none, 4 together
  unsigned* state;
  __device__ void start() const {
    if (mode == 0 && threadIdx.x < 32) {
      unsigned ticket = 0;
      if (lane() == 0) ticket = atomicAdd(state, 1);
      if (__shfl_sync(whole_warp, ticket, 0) != 0) return;
#pragma unroll 1
      for (Index j = lane(); j < first.size(); j += 32) first[j] = 0;
#pragma unroll 1
      for (Index j = lane(); j < second.size(); j += 32) second[j] = 0;
      __syncwarp();
      if (lane() == 0) publish(state + 1, 1);
    }
    if (mode == 4 && threadIdx.x < 32) {
#pragma unroll 1
      for (Index j = blockIdx.x * 32 + lane(); j < first.size(); j += 32 * gridDim.x) first[j] = 0;
#pragma unroll 1
      for (Index j = blockIdx.x * 32 + lane(); j < second.size(); j += 32 * gridDim.x) second[j] = 0;
      __syncwarp();
      if (lane() == 0) arrive(state + 1);
    }
  }
  // before a barrier
  __device__ void finish() const {
    if (mode == 0 && threadIdx.x == 0) await(state + 1, 1);
    if (mode == 4 && threadIdx.x == 0) await(state + 1, gridDim.x);
#if __CUDA_ARCH__ >= 900
    if (mode == 1) asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  }
};
template <class T> __global__ void zero(Vector<T> first, Vector<T> second) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  const Index j = global_x();
  if (j < first.size()) first[j] = 0;
  if (j < second.size()) second[j] = 0;
}
template <class... Parameters>
void launch_early(Context& gpu, void (*kernel)(Parameters...), unsigned blocks, int threads, std::size_t shared_bytes, std::type_identity_t<Parameters>... arguments) {
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = gpu.architecture() >= 900;
  const cudaLaunchConfig_t config{dim3(blocks), dim3(threads), shared_bytes, nullptr, &overlap, 1};
  check(cudaLaunchKernelEx(&config, kernel, arguments...));
}
template <class T, class... Parameters>
void launch_cleared(Context& gpu, Clear<T> clear, void (*kernel)(Clear<T>, Parameters...), int grid, int threads, std::size_t shared_bytes, std::type_identity_t<Parameters>... arguments) {
  clear.state = gpu.counters(2).data();
  if (clear.mode == 4 && grid > gpu.resident_blocks(kernel, threads, shared_bytes)) clear.mode = 0;
  if (clear.mode == 1 || clear.mode == 2) zero<<<blocks(clear.first.size() + clear.second.size(), 256), 256>>>(clear.first, clear.second);
  if (clear.mode == 1) launch_early(gpu, kernel, grid, threads, shared_bytes, clear, arguments...);
  else if (clear.mode == 4) gpu.launch_together(kernel, grid, threads, shared_bytes, clear, arguments...);
  else kernel<<<grid, threads, shared_bytes>>>(clear, arguments...);
}
}
