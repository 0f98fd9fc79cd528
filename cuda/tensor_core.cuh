// The FP64 tensor cores: one warp adds the product of a 16 × 8 and an 8 × 8 matrix to 16 × 8 sums.
//
// The operands are spread over the warp's registers. With g = lane / 4 and t = lane % 4, a lane has
//   a      A[g][t], A[g + 8][t], A[g][t + 4], A[g + 8][t + 4]
//   b      B[t][g], B[t + 4][g]
//   upper  C[g][2t], C[g][2t + 1]
//   lower  C[g + 8][2t], C[g + 8][2t + 1]
// A sum over k may be taken in any order, so t and t + 4 can stand for 2t and 2t + 1 in both a and
// b. Then `upper` and `lower` of one product are the `a` of the next.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/variant.cuh"

namespace cuda {

/// The A100, H100 and B200 families. Other cards from sm_80 on have the instructions, but no speed
/// in them.
inline bool has_fp64_tensor_cores(Context& gpu) {
  return gpu.architecture() >= 800 && gpu.device().major <= 10 && gpu.device().minor == 0;
}

/// All lanes of the warp must call it. Code for cards before sm_80 compiles, but must not get here.
__device__ inline void multiply_16x8x8(Pack<double, 2>& upper, Pack<double, 2>& lower,
                                       const double (&a)[4], const double (&b)[2]) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
      "{%0,%1,%2,%3};"
      : "+d"(upper.at[0]), "+d"(upper.at[1]), "+d"(lower.at[0]), "+d"(lower.at[1])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#elif __CUDA_ARCH__ >= 800
#pragma unroll
  for (int quarter = 0; quarter < 4; quarter++) {
    Pack<double, 2>& half = quarter % 2 == 0 ? upper : lower;
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(half.at[0]), "+d"(half.at[1])
        : "d"(a[quarter]), "d"(b[quarter / 2]));
  }
#elif defined(__CUDA_ARCH__)
  __trap();
#endif
}

/// Half as deep, at the same rate: `a` and `b` are the first halves of those above.
__device__ inline void multiply_16x8x4(Pack<double, 2>& upper, Pack<double, 2>& lower,
                                       const double (&a)[2], double b) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%0,%1,%2,%3};"
      : "+d"(upper.at[0]), "+d"(upper.at[1]), "+d"(lower.at[0]), "+d"(lower.at[1])
      : "d"(a[0]), "d"(a[1]), "d"(b));
#elif __CUDA_ARCH__ >= 800
#pragma unroll
  for (int index = 0; index < 2; index++) {
    Pack<double, 2>& half = index == 0 ? upper : lower;
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+d"(half.at[0]), "+d"(half.at[1])
        : "d"(a[index]), "d"(b));
  }
#elif defined(__CUDA_ARCH__)
  __trap();
#endif
}

}  // namespace cuda
