// Three launches a column: normalise it, project the later columns on it, and take that out of
// them.
#include "cuda/variant.cuh"
#include "problem.hpp"

// One block.
template <class T> __global__ void normalise(Gramschmidt<T> p, Index k) {
  T squares = 0;
  for (Index i = threadIdx.x; i < p.A.rows(); i += blockDim.x)
    squares += p.A[i][k] * p.A[i][k];
  const T norm = sqrt(cuda::block_sum(squares));
  if (threadIdx.x == 0) p.R[k][k] = norm;
  for (Index i = threadIdx.x; i < p.A.rows(); i += blockDim.x)
    p.Q[i][k] = p.A[i][k] / norm;
}

// One thread a later column.
template <class T> __global__ void project(Gramschmidt<T> p, Index k) {
  const Index j = k + 1 + cuda::global_x();
  if (j >= p.A.cols()) return;
  T sum = 0;
  for (Index i = 0; i < p.A.rows(); i++)
    sum += p.Q[i][k] * p.A[i][j];
  p.R[k][j] = sum;
}

// One thread a cell of the later columns.
template <class T> __global__ void subtract(Gramschmidt<T> p, Index k) {
  const auto cell = cuda::tile_cell(p.A.cols() - k - 1);
  const Index i = cell.i, j = k + 1 + cell.j;
  if (i < p.A.rows() && j < p.A.cols()) p.A[i][j] -= p.Q[i][k] * p.R[k][j];
}

template <class T> void gramschmidt(Gramschmidt<T> p) {
  const Index m = p.A.rows(), n = p.A.cols();
  for (Index k = 0; k < m && k < n; k++) {
    const Index later = n - k - 1;
    normalise<<<1, 256>>>(p, k);
    project<<<cuda::blocks(later, 64), 64>>>(p, k);
    subtract<<<cuda::tiles(m, later), cuda::tile_threads>>>(p, k);
  }
}
POLYBENCH_VARIANT(cuda, gramschmidt);
