// The formula as it stands: one thread for each element of C, with x for its row and y for its
// column.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void multiply(Gemm<T> p) {
  const Index i = Index{blockIdx.x} * 32 + threadIdx.x;
  for (Index j = blockIdx.y * 8 + threadIdx.y; j < p.C.cols(); j += gridDim.y * 8) {
    if (i >= p.C.rows()) return;
    T sum = 0;
    for (Index k = 0; k < p.A.cols(); k++)
      sum += p.A[i][k] * p.B[k][j];
    p.C[i][j] = p.alpha * sum + p.beta * p.C[i][j];
  }
}

template <class T> void gemm(Gemm<T> p) {
  constexpr unsigned most_blocks_in_y = 65535;
  const dim3 grid(cuda::blocks(p.C.rows(), 32),
                  std::min(cuda::blocks(p.C.cols(), 8), most_blocks_in_y));
  multiply<<<grid, dim3(32, 8)>>>(p);
}
POLYBENCH_VARIANT(cuda, gemm);
