// One block a row of C, and one warp an element, so that the lanes read along the rows of A and B.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void update_row(Syr2k<T> p) {
  const Index i = blockIdx.x;
  for (Index j = threadIdx.y; j <= i; j += blockDim.y) {
    T sum = 0;
    for (Index k = cuda::lane(); k < p.A.cols(); k += warpSize)
      sum += p.A[i][k] * p.B[j][k] + p.B[i][k] * p.A[j][k];
    sum = cuda::warp_sum(sum);
    if (cuda::lane() == 0) p.C[i][j] = p.alpha * sum + p.beta * p.C[i][j];
  }
}

template <class T> void syr2k(Syr2k<T> p) { update_row<<<p.C.rows(), dim3(32, 8)>>>(p); }
POLYBENCH_VARIANT(cuda, syr2k);
