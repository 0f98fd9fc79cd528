// With one cell a thread, its 27 loads are the limit. Here a thread walks through the planes with a
// short column of cells. Each plane's window is loaded once and added to three planes of sums,
// which leaves memory as the limit.
#include "cuda/variant.cuh"
#include "cuda/window.cuh"
#include "problem.hpp"

constexpr int threads = 128;

template <class T, int Rows>
__global__ void __launch_bounds__(threads, Rows * sizeof(T) > 32 ? 3 : 4)
    convolve(Convolution3d<T> p, unsigned blocks_per_plane, int planes_each) {
  const Index stride = p.A.cols(), plane_size = p.A.rows() * stride;
  const cuda::ShortColumn<Rows> column(Index{blockIdx.x % blocks_per_plane} * threads + threadIdx.x,
                                       p.A.rows(), p.A.cols());
  if (!column.exists) return;
  const Index first = Index{blockIdx.x / blocks_per_plane} * planes_each;
  const int planes = min(Index{planes_each} + 2, p.A.planes() - first);
  T weights[27];
#pragma unroll
  for (int at = 0; at < 27; at++)
    weights[at] = p.w.data()[at];

  // The sums that have one and two of their three planes.
  T begun[Rows] = {}, half_done[Rows] = {};
  Index at = first * plane_size + column.i * stride + column.j;
  for (int plane = 0; plane < planes; plane++, at += plane_size) {
    const cuda::Window<T, Rows> window(p.A.data() + at, stride);
#pragma unroll
    for (int r = 0; r < Rows; r++) {
      const T done = window.add_weighted(half_done[r], r, weights + 18);
      half_done[r] = window.add_weighted(begun[r], r, weights + 9);
      begun[r] = window.add_weighted(0, r, weights);
      if (plane >= 2 && r >= column.skipped)
        __stcs(p.B.data() + at - plane_size + r * stride, done);
    }
  }
}

template <int Rows, class T> void launch(Convolution3d<T> p, cuda::Context& gpu) {
  const unsigned per_plane =
      cuda::blocks(cuda::ShortColumn<Rows>::count(p.A.rows(), p.A.cols()), threads);
  const Index inner = p.A.planes() - 2;
  int planes_each = gpu.knob("planes", {0, 6, 12, 24});
  if (planes_each == 0) {
    const Index cuts = gpu.resident_blocks(convolve<T, Rows>, threads) / per_plane;
    planes_each = ceil_div(inner, cuts > 0 ? cuts : 4);
  }
  convolve<T, Rows>
      <<<per_plane * ceil_div(inner, planes_each), threads>>>(p, per_plane, planes_each);
}

template <class T> void convolution_3d(Convolution3d<T> p, cuda::Context& gpu) {
  if (p.A.planes() < 3 || p.A.rows() < 3 || p.A.cols() < 3) return;
  const int rows = gpu.knob("rows", {4, 8});
  if (p.A.rows() - 2 < rows)
    launch<1>(p, gpu);
  else if (rows == 4)
    launch<4>(p, gpu);
  else
    launch<8>(p, gpu);
}
POLYBENCH_VARIANT(cuda, convolution_3d);
