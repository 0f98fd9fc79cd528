// Memory is the limit, and one cell a thread keeps too few bytes in flight to reach it. Here a
// thread loads the window around a short column of cells at once.
#include "cuda/variant.cuh"
#include "cuda/window.cuh"
#include "problem.hpp"

constexpr int threads = 256;

template <class T, int Rows>
__global__ void __launch_bounds__(threads, 2) convolve(Convolution2d<T> p) {
  const cuda::ShortColumn<Rows> column(cuda::global_x(), p.A.rows(), p.A.cols());
  if (!column.exists) return;
  const cuda::Window<T, Rows> window(&p.A[column.i][column.j], p.A.stride());
  T sums[Rows];
#pragma unroll
  for (int r = 0; r < Rows; r++)
    sums[r] = window.add_weighted(0, r, p.w.data());
#pragma unroll
  for (int r = 0; r < Rows; r++)
    if (r >= column.skipped) __stcs(&p.B[column.i + r][column.j], sums[r]);
}

template <int Rows, class T> void launch(Convolution2d<T> p) {
  const Index columns = cuda::ShortColumn<Rows>::count(p.A.rows(), p.A.cols());
  convolve<T, Rows><<<cuda::blocks(columns, threads), threads>>>(p);
}

template <class T> void convolution_2d(Convolution2d<T> p, cuda::Context& gpu) {
  if (p.A.rows() < 3 || p.A.cols() < 3) return;
  const int rows = gpu.knob("rows", {8, 4});
  if (p.A.rows() - 2 < rows)
    launch<1>(p);
  else if (rows == 4)
    launch<4>(p);
  else
    launch<8>(p);
}
POLYBENCH_VARIANT(cuda, convolution_2d);
