// One launch a product, and one thread an element. A warp lies along a row of the result.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void first_product(TwoMm<T> p, Matrix<T> tmp) {
  const auto [i, j] = cuda::tile_cell(tmp.cols());
  if (i >= tmp.rows() || j >= tmp.cols()) return;
  T sum = 0;
  for (Index k = 0; k < p.A.cols(); k++)
    sum += p.A[i][k] * p.B[k][j];
  tmp[i][j] = p.alpha * sum;
}

template <class T> __global__ void second_product(TwoMm<T> p, Matrix<T> tmp) {
  const auto [i, j] = cuda::tile_cell(p.D.cols());
  if (i >= p.D.rows() || j >= p.D.cols()) return;
  T sum = p.beta * p.D[i][j];
  for (Index k = 0; k < tmp.cols(); k++)
    sum += tmp[i][k] * p.C[k][j];
  p.D[i][j] = sum;
}

template <class T> void two_mm(TwoMm<T> p, cuda::Context& gpu) {
  auto tmp = gpu.scratch<T>(p.A.rows(), p.B.cols());
  first_product<<<cuda::tiles(tmp.rows(), tmp.cols()), cuda::tile_threads>>>(p, tmp);
  second_product<<<cuda::tiles(p.D.rows(), p.D.cols()), cuda::tile_threads>>>(p, tmp);
}
POLYBENCH_VARIANT(cuda, two_mm);
