// A plain sweep is limited by memory. Here a large grid gets three or five sweeps for each trip to
// memory (walk.cuh), and a grid that just fills the registers stays in them (resident.cuh). A
// smaller one stays in L2, where plain sweeps are as quick as any.
#include "problem.hpp"
#include "resident.cuh"
#include "walk.cuh"

constexpr int threads = 256;

/// A row of blocks takes a plane.
template <class T> __global__ void sweep_cells(const T* from, T* to, unsigned n) {
  const unsigned inner = n - 2, cell = cuda::global_x();
  const Index row = n, plane = n * n;
  const Index at = (blockIdx.y + 1) * plane + ((cell / inner + 1) * n + cell % inner + 1);
  cuda::await_earlier_kernel();
  if (cell >= inner * inner) return;
  const T* old = from + at;
  to[at] = T(0.125) * ((old[-plane] + 2 * old[0] + old[plane]) +
                       ((old[-row] + old[-1]) + (old[1] + old[row])));
}

/// The walk of this depth, or null if it cannot serve.
template <class T, int Depth> const walk::Launch<T, Depth>* walk_of(int n, cuda::Context& gpu) {
  using Launch = walk::Launch<T, Depth>;
  return Launch::fits(n, gpu) ? &gpu.once<Launch>(n, gpu) : nullptr;
}

template <class T> void heat_3d(Heat3d<T> p, cuda::Context& gpu) {
  const int n = p.A.rows();
  if (n < 3) return;
  const int asked = gpu.knob("resident", {-1, 0, 1});
  if (asked < 0 ? resident::pays(p, gpu) : asked == 1)
    if (const int bricks = resident::bricks_for(p, gpu)) return resident::run(p, bricks, gpu);

  constexpr Index least_cells_each = 8000;
  const auto* const shallow = walk_of<T, 3>(n, gpu);
  const auto* const deep = walk_of<T, 5>(n, gpu);
  int depth = gpu.knob("depth", {0, 1, 3, 5});
  if (depth == 0 && p.A.size() > least_cells_each * gpu.multiprocessors())
    depth = deep && deep->cost_a_sweep(gpu) < shallow->cost_a_sweep(gpu) ? 5 : 3;

  T* const grids[] = {p.A.data(), p.B.data()};
  cuda::run_chain(gpu, [&](cuda::LaunchChain chain) {
    Index sweep = 0;
    const auto walk_on = [&](const auto* launch) {
      if (!launch || launch->depth > depth) return;
      for (; sweep + launch->depth <= 2 * p.steps; sweep += launch->depth)
        (*launch)(chain, grids[sweep % 2], grids[1 - sweep % 2]);
    };
    walk_on(deep);
    walk_on(shallow);
    for (; sweep < 2 * p.steps; sweep++)
      chain.launch(sweep_cells<T>, dim3(cuda::blocks((n - 2) * (n - 2), threads), n - 2), threads,
                   0, grids[sweep % 2], grids[1 - sweep % 2], n);
  });
}
POLYBENCH_VARIANT(cuda, heat_3d);
