// Three passes over A. In each, neighbouring threads read neighbouring elements of a row.
#include "cuda/variant.cuh"
#include "problem.hpp"

// One thread a cell.
template <class T> __global__ void update(Gemver<T> p) {
  const auto [i, j] = cuda::tile_cell(p.A.cols());
  if (i < p.A.rows() && j < p.A.cols()) p.A[i][j] += p.u1[i] * p.v1[j] + p.u2[i] * p.v2[j];
}

// One thread a column.
template <class T> __global__ void column_dots(Gemver<T> p) {
  const Index j = cuda::global_x();
  if (j >= p.A.cols()) return;
  T sum = 0;
  for (Index i = 0; i < p.A.rows(); i++)
    sum += p.A[i][j] * p.y[i];
  p.x[j] += p.beta * sum + p.z[j];
}

// One warp a row.
template <class T> __global__ void row_dots(Gemver<T> p) {
  const Index i = cuda::global_x() / warpSize;
  if (i >= p.A.rows()) return;
  T sum = 0;
  for (Index j = cuda::lane(); j < p.A.cols(); j += warpSize)
    sum += p.A[i][j] * p.x[j];
  sum = cuda::warp_sum(sum);
  if (cuda::lane() == 0) p.w[i] += p.alpha * sum;
}

template <class T> void gemver(Gemver<T> p) {
  const Index n = p.A.rows();
  update<<<cuda::tiles(n, n), cuda::tile_threads>>>(p);
  column_dots<<<cuda::blocks(n, 64), 64>>>(p);
  row_dots<<<cuda::blocks(n * 32, 256), 256>>>(p);
}
POLYBENCH_VARIANT(cuda, gemver);
