// One thread standardises each column, then one thread takes each pair of columns. In both
// launches, neighbouring threads read neighbouring elements of a row.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void standardise(Matrix<T> data) {
  const Index j = cuda::global_x(), n = data.rows();
  if (j >= data.cols()) return;
  T sum = 0, squares = 0;
  for (Index k = 0; k < n; k++)
    sum += data[k][j];
  const T mean = sum / n;
  for (Index k = 0; k < n; k++)
    squares += (data[k][j] - mean) * (data[k][j] - mean);
  const T weight = column_weight(squares, n);
  for (Index k = 0; k < n; k++)
    data[k][j] = (data[k][j] - mean) * weight;
}

template <class T> __global__ void column_products(Correlation<T> p) {
  const auto [i, j] = cuda::tile_cell(p.corr.cols());
  if (i >= p.corr.rows() || j > i) return;
  T sum = 0;
  for (Index k = 0; k < p.data.rows(); k++)
    sum += p.data[k][i] * p.data[k][j];
  p.corr[i][j] = p.corr[j][i] = i == j ? 1 : sum;
}

template <class T> void correlation(Correlation<T> p) {
  const Index m = p.data.cols();
  standardise<<<cuda::blocks(m, 64), 64>>>(p.data);
  column_products<<<cuda::tiles(m, m), cuda::tile_threads>>>(p);
}
POLYBENCH_VARIANT(cuda, correlation);
