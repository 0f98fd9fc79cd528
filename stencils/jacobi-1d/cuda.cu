// A short row is limited by the wait between sweeps, and a long one by memory. Here a warp keeps a
// stretch of the row in registers for up to a hundred sweeps or so, and a sweep waits only for one
// shuffle from each side.
#include "cuda/register_tile.cuh"
#include "problem.hpp"

constexpr int warps = 4;

template <class T, int Cells> __device__ void sweep(T (&cells)[Cells]) {
  T left = __shfl_up_sync(cuda::whole_warp, cells[Cells - 1], 1);
  const T beyond = __shfl_down_sync(cuda::whole_warp, cells[0], 1);
  // Two neighbours share the sum of their own values.
#pragma unroll
  for (int c = 0; c + 1 < Cells; c += 2) {
    const T pair = cells[c] + cells[c + 1];
    cells[c] = T(0.33333) * (left + pair);
    left = cells[c + 1];
    cells[c + 1] = T(0.33333) * (pair + cells[c + 2]);
  }
  cells[Cells - 1] = T(0.33333) * (left + cells[Cells - 1] + beyond);
}

template <class T, int Cells>
__global__ void __launch_bounds__(32 * warps)
    sweep_stretches(Jacobi1d<T> p, cuda::TiledAxis tiling, cuda::Pass pass) {
  __shared__ T buffers[warps][32 * Cells];
  const Index tile = cuda::global_x() / 32;
  cuda::await_earlier_kernel();
  if (tile >= tiling.tiles) return;
  const cuda::TileSpan span = tiling[tile].interior();
  const T* from = (pass.number % 2 == 0 ? p.A : p.B).data() + span.origin + cuda::lane();
  T* to = (pass.number % 2 == 0 ? p.B : p.A).data() + span.origin + cuda::lane();

  T cells[Cells];
#pragma unroll
  for (int c = 0; c < Cells; c++)
    cells[c] = 32 * c + cuda::lane() < span.inside ? from[32 * c] : T(0);
  if (span.has_border()) {
    // The ends of A and B take turns as the ends of the row.
    const Vector<T> even = pass.first_sweep % 2 == 0 ? p.A : p.B;
    const Vector<T> odd = pass.first_sweep % 2 == 0 ? p.B : p.A;
    const T first[] = {even[0], odd[0]};
    const T last[] = {even[tiling.cells - 1], odd[tiling.cells - 1]};
    const bool has_first = tile == 0 && cuda::lane() == 0;
    const int last_at = span.last - Cells * cuda::lane();
    const auto sweep_between_ends = [&](int turn) {
      if (has_first) cells[0] = first[turn];
#pragma unroll
      for (int c = 0; c < Cells; c++)
        cells[c] = c == last_at ? last[turn] : cells[c];
      sweep(cells);
    };
    cuda::regroup<true>(cells, buffers[threadIdx.x / 32]);
    for (int done = 0; done + 1 < pass.sweeps; done += 2) {
      sweep_between_ends(0);
      sweep_between_ends(1);
    }
    if (pass.sweeps % 2 == 1) sweep_between_ends(0);
  } else {
    cuda::regroup<true>(cells, buffers[threadIdx.x / 32]);
#pragma unroll 2
    for (int done = 0; done < pass.sweeps; done++)
      sweep(cells);
  }
  cuda::regroup<false>(cells, buffers[threadIdx.x / 32]);
#pragma unroll
  for (int c = 0; c < Cells; c++)
    if (span.keeps(32 * c + cuda::lane())) to[32 * c] = cells[c];
}

template <int Cells, class T> void run_tiled(Jacobi1d<T> p, cuda::Context& gpu) {
  constexpr int width = 32 * Cells;
  constexpr double sweeps_per_trip = 20;
  const Index n = p.A.size(), sweeps = 2 * p.steps;
  const auto waves = [&](int halo) {
    return ceil_div(cuda::TiledAxis(n, width, halo).tiles, warps * gpu.multiprocessors());
  };
  const int depth = n <= width ? 1 << 20 : gpu.knob("depth", {0, 7});
  const auto passes = depth > 0 ? cuda::Passes(sweeps, depth)
                                : cuda::cheapest_passes(sweeps, width, sweeps_per_trip, waves);
  const cuda::TiledAxis tiling(n, width, passes.halo());
  cuda::run_chain(gpu, [&](cuda::LaunchChain chain) {
    for (Index pass = 0; pass < passes.count; pass++)
      chain.launch(sweep_stretches<T, Cells>, ceil_div(tiling.tiles, warps), 32 * warps, 0, p,
                   tiling, passes[pass]);
  });
}

template <class T> void jacobi_1d(Jacobi1d<T> p, cuda::Context& gpu) {
  if (p.A.size() < 3) return;
  int cells = gpu.knob("cells", {0, 7, 31});
  if (cells == 0) cells = p.A.size() > Index{gpu.multiprocessors()} * warps * 32 * 12 ? 31 : 7;
  if (cells == 7)
    run_tiled<7>(p, gpu);
  else
    run_tiled<31>(p, gpu);
}
POLYBENCH_VARIANT(cuda, jacobi_1d);
