// Each step needs the one before and is short, so one block runs them all, with barriers in
// between. An element and its mirror image are updated together, which needs no second array.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void recursion(Durbin<T> p) {
  T error = 1;
  for (Index k = 0; k < p.r.size(); k++) {
    T sum = 0;
    for (Index i = threadIdx.x; i < k; i += blockDim.x)
      sum += p.r[k - i - 1] * p.y[i];
    const T reflection = -(p.r[k] + cuda::block_sum(sum)) / error;

    for (Index i = threadIdx.x; i < (k + 1) / 2; i += blockDim.x) {
      const T low = p.y[i], high = p.y[k - i - 1];
      p.y[i] = low + reflection * high;
      p.y[k - i - 1] = high + reflection * low;
    }
    if (threadIdx.x == 0) p.y[k] = reflection;
    error *= 1 - reflection * reflection;
    __syncthreads();
  }
}

template <class T> void durbin(Durbin<T> p) { recursion<<<1, 512>>>(p); }
POLYBENCH_VARIANT(cuda, durbin);
