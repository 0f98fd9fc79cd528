// One thread an element of C. It follows row i of A to the diagonal, then column i down from there.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void multiply(Symm<T> p) {
  const auto [i, j] = cuda::tile_cell(p.C.cols());
  if (i >= p.C.rows() || j >= p.C.cols()) return;
  T sum = 0;
  for (Index k = 0; k < i; k++)
    sum += p.A[i][k] * p.B[k][j];
  for (Index k = i; k < p.A.rows(); k++)
    sum += p.A[k][i] * p.B[k][j];
  p.C[i][j] = p.alpha * sum + p.beta * p.C[i][j];
}

template <class T> void symm(Symm<T> p) {
  multiply<<<cuda::tiles(p.C.rows(), p.C.cols()), cuda::tile_threads>>>(p);
}
POLYBENCH_VARIANT(cuda, symm);
