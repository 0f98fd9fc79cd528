// Two passes over A. In both, neighbouring threads read neighbouring elements of a row.
#include "cuda/variant.cuh"
#include "problem.hpp"

// One warp a row.
template <class T> __global__ void row_dots(Matrix<const T> A, Vector<const T> x, Vector<T> tmp) {
  const Index i = cuda::global_x() / warpSize;
  if (i >= A.rows()) return;
  T sum = 0;
  for (Index j = cuda::lane(); j < A.cols(); j += warpSize)
    sum += A[i][j] * x[j];
  sum = cuda::warp_sum(sum);
  if (cuda::lane() == 0) tmp[i] = sum;
}

// One thread a column.
template <class T> __global__ void column_dots(Matrix<const T> A, Vector<T> tmp, Vector<T> y) {
  const Index j = cuda::global_x();
  if (j >= A.cols()) return;
  T sum = 0;
  for (Index i = 0; i < A.rows(); i++)
    sum += A[i][j] * tmp[i];
  y[j] = sum;
}

template <class T> void atax(Atax<T> p, cuda::Context& gpu) {
  auto tmp = gpu.scratch<T>(p.A.rows());
  row_dots<<<cuda::blocks(p.A.rows() * 32, 256), 256>>>(p.A, p.x, tmp);
  column_dots<<<cuda::blocks(p.A.cols(), 64), 64>>>(p.A, tmp, p.y);
}
POLYBENCH_VARIANT(cuda, atax);
