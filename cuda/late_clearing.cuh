// Zeroes the vectors that a kernel adds to, from inside that kernel. A memset before it would cost
// 2 µs, a seventh of a pass over a LARGE matrix.
#pragma once

#include "cuda/progress.cuh"
#include "cuda/variant.cuh"

namespace cuda {

/// The block that starts first does the work, so waiting for it is safe at any occupancy.
template <class T> class LateClearing {
 public:
  /// Clears nothing.
  LateClearing() = default;
  LateClearing(Context& gpu, Vector<T> first, Vector<T> second = {})
      : first_(first), second_(second), counters_(gpu.counters(2).data()) {}

  __device__ void start() const {
    if (counters_ == nullptr || threadIdx.x >= 32) return;
    const unsigned ticket = lane() == 0 ? atomicAdd(counters_ + tickets, 1) : 0;
    if (__shfl_sync(whole_warp, ticket, 0) != 0) return;
    clear(first_);
    clear(second_);
    __syncwarp();
    if (lane() == 0) publish(counters_ + cleared, 1);
  }

  /// The block may add to the vectors after its next barrier.
  __device__ void finish() const {
    if (counters_ != nullptr && threadIdx.x == 0) await(counters_ + cleared, 1);
  }

 private:
  static constexpr int tickets = 0, cleared = 1;

  __device__ static void clear(Vector<T> vector) {
#pragma unroll 1
    for (Index j = lane(); j < vector.size(); j += 32)
      vector[j] = 0;
  }

  Vector<T> first_, second_;
  unsigned* counters_ = nullptr;
};

}  // namespace cuda
