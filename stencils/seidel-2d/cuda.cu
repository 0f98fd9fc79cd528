// Every cell waits for its neighbours above and to the left, so the parallel work lies on a slope
// through rows, columns and time. Here a warp is a pipeline along that slope: it walks along a
// strip of a few rows, and its lanes hold the time steps, each a row higher and two columns behind
// the one before. Cells pass from lane to lane by shuffle, so 64 steps cost one trip to memory.
// Each strip follows closely behind the one above it, and behind those of the steps before.
#include <algorithm>

#include "band.cuh"
#include "cuda/variant.cuh"

template <class T, class Band>
__global__ void __launch_bounds__(Band::threads, 1)
    relax_bands(const __grid_constant__ Passes<T> passes) {
  extern __shared__ __align__(16) double memory[];
  const int ticket = cuda::take_ticket(passes.tickets);
  const int pass = ticket % passes.count, band = ticket / passes.count - pass * passes.lead;
  if (band >= 0 && band < passes.bands)
    Band(passes, pass, band, *reinterpret_cast<typename Band::Shared*>(memory)).run();
}

template <class Band, class T> void run_passes(Seidel2d<T> p, cuda::Context& gpu) {
  constexpr int height = Band::height;
  constexpr int most_passes = 32, most_steps = depth * most_passes;
  const int n = p.A.rows(), last_step = std::min<Index>(p.steps, depth - 1);
  const int bands = ceil_div(n - 1 + last_step, height), lead = 1 + last_step / height;
  const int chunks = (bands * height + n + delay(last_step, height)) / beats + 1;
  const Index at_once = std::min<Index>(ceil_div(p.steps, depth), most_passes);
  const auto seams = gpu.scratch<T>(at_once * chunks * beats * depth);
  const auto counters = gpu.counters(1 + at_once * bands);
  constexpr std::size_t bytes = sizeof(typename Band::Shared);
  const auto kernel = relax_bands<T, Band>;
  gpu.resident_blocks(kernel, Band::threads, bytes);
  for (Index done = 0; done < p.steps; done += most_steps) {
    if (done > 0)
      cuda::check(cudaMemsetAsync(counters.data(), 0, counters.size() * sizeof(unsigned)));
    const int steps = std::min<Index>(p.steps - done, most_steps), count = ceil_div(steps, depth);
    kernel<<<(bands + (count - 1) * lead) * count, Band::threads, bytes>>>(
        Passes<T>{p.A, steps, count, bands, chunks, lead, seams.data(), counters.data() + 1,
                  counters.data()});
  }
}

template <class T> void seidel_2d(Seidel2d<T> p, cuda::Context& gpu) {
  if (p.A.rows() < 3) return;
  // Low bands have quicker rounds, but twice as many of them are under way.
  using Low = Band<T, 4>;
  using Tall = Band<T, 8>;
  const Index lag = Low::height + (Low::strips + 2) * beats;
  const Index under_way = ceil_div(p.steps, depth) * ceil_div(p.A.rows(), lag);
  const int strips = gpu.knob("strips", {0, Low::strips, Tall::strips});
  const bool has_room = sizeof(typename Tall::Shared) <= gpu.shared_bytes_per_block();
  if (has_room &&
      (strips == 0 ? 2 * under_way > 3 * gpu.multiprocessors() : strips == Tall::strips))
    run_passes<Tall>(p, gpu);
  else
    run_passes<Low>(p, gpu);
}
POLYBENCH_VARIANT(cuda, seidel_2d);
