// With one cell a thread, its 27 loads are the limit. Here a thread walks through the planes with a
// short column of cells. Each plane's window is loaded once and added to three planes of sums, and
// a ring in shared memory keeps the next planes on their way, which leaves memory as the limit.
#include "cuda/async_copy.cuh"
#include "cuda/variant.cuh"
#include "cuda/window.cuh"
#include "problem.hpp"

constexpr int threads = 128, stages = 4;

template <class T, int Rows>
__global__ void __launch_bounds__(threads, 4)
    convolve(Convolution3d<T> p, unsigned blocks_per_plane, int planes_each) {
  __shared__ T ring[stages][Rows + 2][threads + 2];
  const Index stride = p.A.cols(), plane_size = p.A.rows() * stride;
  const cuda::ShortColumn<Rows> column(Index{blockIdx.x % blocks_per_plane} * threads + threadIdx.x,
                                       p.A.rows(), p.A.cols());
  const Index first = Index{blockIdx.x / blocks_per_plane} * planes_each;
  const int planes = min(Index{planes_each} + 2, p.A.planes() - first);
  const Index start = first * plane_size + column.i * stride + column.j;
  const T* from = p.A.data() + start - stride;
  T* to = p.B.data() + start - plane_size;
  // The block's outer threads also fetch the column beside them.
  const int beside = !column.exists               ? 0
                     : threadIdx.x == 0           ? -1
                     : threadIdx.x == threads - 1 ? 1
                                                  : 0;
  const auto fetch = [&](int plane) {
    T* const own = &ring[plane % stages][0][threadIdx.x + 1];
    if (plane < planes) {
#pragma unroll
      for (int r = 0; r < Rows + 2; r++)
        cuda::copy_async<1>(own + r * (threads + 2), from + r * stride);
      if (beside != 0)
#pragma unroll
        for (int r = 0; r < Rows + 2; r++)
          cuda::copy_async<1>(own + r * (threads + 2) + beside, from + r * stride + beside);
    }
    cuda::close_copy_group();
    from += plane_size;
  };
  for (int plane = 0; plane < stages - 1; plane++)
    fetch(plane);
  T weights[27];
#pragma unroll
  for (int at = 0; at < 27; at++)
    weights[at] = p.w.data()[at];

  // The sums that have one and two of their three planes.
  T begun[Rows] = {}, half_done[Rows] = {};
  for (int plane = 0; plane < planes; plane++, to += plane_size) {
    cuda::await_copy_groups<stages - 2>();
    __syncthreads();
    fetch(plane + stages - 1);
    if (!column.exists) continue;
    const cuda::Window<T, Rows> window(&ring[plane % stages][1][threadIdx.x + 1], threads + 2);
#pragma unroll
    for (int r = 0; r < Rows; r++) {
      const T done = window.add_weighted(half_done[r], r, weights + 18);
      half_done[r] = window.add_weighted(begun[r], r, weights + 9);
      begun[r] = window.add_weighted(0, r, weights);
      if (plane >= 2 && r >= column.skipped) __stcs(to + r * stride, done);
    }
  }
}

template <int Rows, class T> void launch(Convolution3d<T> p, cuda::Context& gpu) {
  const unsigned per_plane =
      cuda::blocks(cuda::ShortColumn<Rows>::count(p.A.rows(), p.A.cols()), threads);
  const Index inner = p.A.planes() - 2;
  // Short walks repeat two planes each, which L2 serves, but even out the work among the SMs.
  const int planes_each = gpu.knob("planes", {12, 6, 24});
  convolve<T, Rows>
      <<<per_plane * ceil_div(inner, planes_each), threads>>>(p, per_plane, planes_each);
}

template <class T> void convolution_3d(Convolution3d<T> p, cuda::Context& gpu) {
  constexpr int rows = 32 / sizeof(T);
  if (p.A.planes() < 3 || p.A.rows() < 3 || p.A.cols() < 3) return;
  if (p.A.rows() - 2 < rows)
    launch<1>(p, gpu);
  else
    launch<rows>(p, gpu);
}
POLYBENCH_VARIANT(cuda, convolution_3d);
