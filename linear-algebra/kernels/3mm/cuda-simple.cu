// One launch a product, and one thread an element. A warp lies along a row of the result.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void multiply(Matrix<const T> X, Matrix<const T> Y, Matrix<T> Z) {
  const auto [i, j] = cuda::tile_cell(Z.cols());
  if (i >= Z.rows() || j >= Z.cols()) return;
  T sum = 0;
  for (Index k = 0; k < X.cols(); k++)
    sum += X[i][k] * Y[k][j];
  Z[i][j] = sum;
}

template <class T> void three_mm(ThreeMm<T> p, cuda::Context& gpu) {
  auto E = gpu.scratch<T>(p.A.rows(), p.B.cols());
  auto F = gpu.scratch<T>(p.C.rows(), p.D.cols());
  multiply<T><<<cuda::tiles(E.rows(), E.cols()), cuda::tile_threads>>>(p.A, p.B, E);
  multiply<T><<<cuda::tiles(F.rows(), F.cols()), cuda::tile_threads>>>(p.C, p.D, F);
  multiply<T><<<cuda::tiles(p.G.rows(), p.G.cols()), cuda::tile_threads>>>(E, F, p.G);
}
POLYBENCH_VARIANT(cuda, three_mm);
