// Removes: uncoalesced. The 32 threads of a warp now lie along a row of C. So they read
// neighbouring elements of B, and all the same element of A.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void multiply(Gemm<T> p) {
  const auto [i, j] = cuda::tile_cell(p.C.cols());
  if (i >= p.C.rows() || j >= p.C.cols()) return;
  T sum = 0;
  for (Index k = 0; k < p.A.cols(); k++)
    sum += p.A[i][k] * p.B[k][j];
  p.C[i][j] = p.alpha * sum + p.beta * p.C[i][j];
}

template <class T> void gemm(Gemm<T> p) {
  multiply<<<cuda::tiles(p.C.rows(), p.C.cols()), cuda::tile_threads>>>(p);
}
POLYBENCH_VARIANT(cuda, gemm);
