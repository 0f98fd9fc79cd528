// Two passes over A. In both, neighbouring threads read neighbouring elements of a row.
#include "cuda/variant.cuh"
#include "problem.hpp"

// One warp a row.
template <class T> __global__ void row_dots(Mvt<T> p) {
  const Index i = cuda::global_x() / warpSize;
  if (i >= p.A.rows()) return;
  T sum = 0;
  for (Index j = cuda::lane(); j < p.A.cols(); j += warpSize)
    sum += p.A[i][j] * p.y_1[j];
  sum = cuda::warp_sum(sum);
  if (cuda::lane() == 0) p.x1[i] += sum;
}

// One thread a column.
template <class T> __global__ void column_dots(Mvt<T> p) {
  const Index j = cuda::global_x();
  if (j >= p.A.cols()) return;
  T sum = 0;
  for (Index i = 0; i < p.A.rows(); i++)
    sum += p.A[i][j] * p.y_2[i];
  p.x2[j] += sum;
}

template <class T> void mvt(Mvt<T> p) {
  row_dots<<<cuda::blocks(p.A.rows() * 32, 256), 256>>>(p);
  column_dots<<<cuda::blocks(p.A.cols(), 64), 64>>>(p);
}
POLYBENCH_VARIANT(cuda, mvt);
