// The formula as it stands: tmp = Ax with one thread for each row, and then y = Aᵀtmp with one
// thread for each column.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void row_dots(Atax<T> p, Vector<T> tmp) {
  const Index i = cuda::global_x();
  if (i >= p.A.rows()) return;
  T sum = 0;
  for (Index j = 0; j < p.A.cols(); j++)
    sum += p.A[i][j] * p.x[j];
  tmp[i] = sum;
}

template <class T> __global__ void column_dots(Atax<T> p, Vector<T> tmp) {
  const Index j = cuda::global_x();
  if (j >= p.A.cols()) return;
  T sum = 0;
  for (Index i = 0; i < p.A.rows(); i++)
    sum += p.A[i][j] * tmp[i];
  p.y[j] = sum;
}

template <class T> void atax(Atax<T> p, cuda::Context& gpu) {
  auto tmp = gpu.scratch<T>(p.A.rows());
  row_dots<<<cuda::blocks(p.A.rows(), 128), 128>>>(p, tmp);
  column_dots<<<cuda::blocks(p.A.cols(), 128), 128>>>(p, tmp);
}
POLYBENCH_VARIANT(cuda, atax);
