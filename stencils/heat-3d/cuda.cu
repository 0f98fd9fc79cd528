// A plain sweep is limited by memory. Here a large grid gets three sweeps for each trip to memory
// (walk.cuh), and a grid that just fills the registers stays in them (resident.cuh). A smaller one
// stays in L2, where plain sweeps are as quick as any.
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

template <class T> bool should_walk(Heat3d<T> p, cuda::Context& gpu) {
  if (p.A.rows() < walk::width || walk::Launch<T>::shared_bytes > gpu.shared_bytes_per_block())
    return false;
  constexpr Index least_cells_each = 8000;
  const int asked = gpu.knob("walk", {-1, 0, 1});
  return asked < 0 ? p.A.size() > least_cells_each * gpu.multiprocessors() : asked == 1;
}

template <class T> void heat_3d(Heat3d<T> p, cuda::Context& gpu) {
  const int n = p.A.rows();
  if (n < 3) return;
  const int asked = gpu.knob("resident", {-1, 0, 1});
  if (asked < 0 ? resident::pays(p, gpu) : asked == 1)
    if (const int bricks = resident::bricks_for(p, gpu)) return resident::run(p, bricks, gpu);

  const auto* deep = should_walk(p, gpu) ? &gpu.once<walk::Launch<T>>(n, gpu) : nullptr;
  T* const grids[] = {p.A.data(), p.B.data()};
  cuda::run_chain(gpu, [&](cuda::LaunchChain chain) {
    Index sweep = 0;
    for (; deep && sweep + walk::depth <= 2 * p.steps; sweep += walk::depth)
      (*deep)(chain, grids[sweep % 2], grids[1 - sweep % 2]);
    for (; sweep < 2 * p.steps; sweep++)
      chain.launch(sweep_cells<T>, dim3(cuda::blocks((n - 2) * (n - 2), threads), n - 2), threads,
                   0, grids[sweep % 2], grids[1 - sweep % 2], n);
  });
}
POLYBENCH_VARIANT(cuda, heat_3d);
