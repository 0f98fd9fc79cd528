// One thread centres each column, then one thread takes each pair of columns. In both launches,
// neighbouring threads read neighbouring elements of a row.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void centre(Matrix<T> data) {
  const Index j = cuda::global_x(), n = data.rows();
  if (j >= data.cols()) return;
  T sum = 0;
  for (Index k = 0; k < n; k++)
    sum += data[k][j];
  const T mean = sum / n;
  for (Index k = 0; k < n; k++)
    data[k][j] -= mean;
}

template <class T> __global__ void column_products(Covariance<T> p) {
  const auto [i, j] = cuda::tile_cell(p.cov.cols());
  if (i >= p.cov.rows() || j > i) return;
  T sum = 0;
  for (Index k = 0; k < p.data.rows(); k++)
    sum += p.data[k][i] * p.data[k][j];
  p.cov[i][j] = p.cov[j][i] = sum / (p.data.rows() - 1);
}

template <class T> void covariance(Covariance<T> p) {
  const Index m = p.data.cols();
  centre<<<cuda::blocks(m, 64), 64>>>(p.data);
  column_products<<<cuda::tiles(m, m), cuda::tile_threads>>>(p);
}
POLYBENCH_VARIANT(cuda, covariance);
