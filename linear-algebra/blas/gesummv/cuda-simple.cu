// One warp a row, so that neighbouring threads read neighbouring elements.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void row_dots(Gesummv<T> p) {
  const Index i = cuda::global_x() / warpSize;
  if (i >= p.A.rows()) return;
  T of_a = 0, of_b = 0;
  for (Index j = cuda::lane(); j < p.A.cols(); j += warpSize) {
    of_a += p.A[i][j] * p.x[j];
    of_b += p.B[i][j] * p.x[j];
  }
  const T sum = cuda::warp_sum(p.alpha * of_a + p.beta * of_b);
  if (cuda::lane() == 0) p.y[i] = sum;
}

template <class T> void gesummv(Gesummv<T> p) {
  row_dots<<<cuda::blocks(p.A.rows() * 32, 256), 256>>>(p);
}
POLYBENCH_VARIANT(cuda, gesummv);
