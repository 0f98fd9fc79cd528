// Gaussian elimination, with two launches a pivot.
#include "cuda/variant.cuh"
#include "problem.hpp"

// One thread a row below the pivot.
template <class T> __global__ void make_multipliers(Matrix<T> A, Index k) {
  const Index i = k + 1 + cuda::global_x();
  if (i < A.rows()) A[i][k] /= A[k][k];
}

// One thread a cell below and right of the pivot.
template <class T> __global__ void eliminate(Matrix<T> A, Index k) {
  const auto cell = cuda::tile_cell(A.cols() - k - 1);
  const Index i = k + 1 + cell.i, j = k + 1 + cell.j;
  if (i < A.rows() && j < A.cols()) A[i][j] -= A[i][k] * A[k][j];
}

template <class T> void lu(Lu<T> p) {
  const Index n = p.A.rows();
  for (Index k = 0; k < n - 1; k++) {
    const Index left = n - k - 1;
    make_multipliers<<<cuda::blocks(left, 256), 256>>>(p.A, k);
    eliminate<<<cuda::tiles(left, left), cuda::tile_threads>>>(p.A, k);
  }
}
POLYBENCH_VARIANT(cuda, lu);
