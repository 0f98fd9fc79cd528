// 1/x and 1/√x to about an ulp, for chains of dependent steps. They leave out the branches that
// correct rounding and subnormal arguments need, which double the latency of a division.
#pragma once

#include <cuda_runtime.h>

namespace cuda {

__device__ inline float reciprocal(float x) { return __fdividef(1, x); }
__device__ inline float reciprocal_root(float x) { return rsqrtf(x); }

// The hardware's estimates have 20 good bits, and one step of third order triples them.
__device__ inline double reciprocal(double x) {
  double estimate = 0;
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
#endif
  const double error = fma(-x, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
}

__device__ inline double reciprocal_root(double x) {
  double estimate = 0;
#ifdef __CUDA_ARCH__
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(x));
#endif
  const double error = fma(-x * estimate, estimate, 1.0);
  return fma(estimate * error, fma(0.375, error, 0.5), estimate);
}

}  // namespace cuda
