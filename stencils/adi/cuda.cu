// A thread a line leaves most of the card idle, so the lines are solved in segments
// (cuda/linear_recurrence.cuh). A grid that fits in shared memory stays there from the first step
// to the last, and its tiles exchange just two numbers a line. A larger one is limited by memory,
// and takes one trip there for each whole step.
#include "cuda/progress.cuh"
#include "cuda/variant.cuh"
#include "problem.hpp"
#include "tile.cuh"

constexpr int most_resident_segments = 64;

/// `arrivals` has a counter for each column and each row of tiles.
template <class T, int Side>
__global__ void __launch_bounds__(Side)
    sweep_resident(Grid<T, Side> grid, Index steps, Matrix<unsigned> arrivals) {
  __shared__ typename Tile<T, Side>::Shared shared;
  __shared__ Passage<T> passages[2][most_resident_segments];
  const Tile<T, Side> tile{grid, shared, {unsigned(grid.segments), false}};
  for (const Axis axis : {columns, rows})
    for (int segment = threadIdx.x; segment < grid.segments; segment += Side)
      passages[axis][segment] = grid.solver[axis].factors[segment].passage;
  tile.load_factors();
  tile.load_grid();
  __syncthreads();

  // A tile can be a step ahead of another in its line, so the states take turns in two places.
  const auto exchange = [&]<Axis Along>(Index step) {
    const auto& states = grid.states[Along];
    const Index first = step % 2 * grid.segments, line = tile.own_line(Along);
    states.put(first + tile.segment(Along), line, tile.template leaving<Along>());
    __syncthreads();
    if (threadIdx.x == 0) {
      unsigned* counter = arrivals[Along * grid.segments + line / Side];
      cuda::arrive(counter);
      cuda::await(counter, step * grid.segments);
    }
    __syncthreads();
    return entering_states(passages[Along], grid.segments, tile.segment(Along),
                           [&](int segment) { return states.get(first + segment, line); });
  };
  for (Index step = 1; step <= steps; step++) {
    tile.template half_step<columns>(exchange.template operator()<columns>(step));
    const auto entering = exchange.template operator()<rows>(step);
    if (step < steps)
      tile.template half_step<rows>(entering);
    else
      tile.store_grid(entering);
  }
}

enum class Pass { first, middle, last };

/// Finishes a step, and finds the states for the next. `known` keeps the tiles in between.
template <Pass Kind, class T, int Side>
__global__ void __launch_bounds__(Side)
    sweep_streamed(Grid<T, Side> grid, Matrix<T> known, bool reverse) {
  __shared__ typename Tile<T, Side>::Shared shared;
  const Tile<T, Side> tile{grid, shared, {unsigned(grid.segments), reverse}};
  cuda::await_earlier_kernel();
  if constexpr (Kind == Pass::first) {
    tile.load_factors();
    tile.load_grid();
    __syncthreads();
  } else {
    shared.known.fetch(known, tile.top(), tile.left());
    const auto into_column =
        grid.states[columns].get(tile.segment(columns), tile.own_line(columns));
    const auto into_row = grid.states[rows].get(tile.segment(rows), tile.own_line(rows));
    tile.load_factors();
    shared.known.await_fetch();
    tile.template half_step<columns>(into_column);
    if constexpr (Kind == Pass::last)
      tile.store_grid(into_row);
    else
      tile.template half_step<rows>(into_row);
  }
  if constexpr (Kind != Pass::last) {
    shared.known.store(known, tile.top(), tile.left());
    grid.states[columns].put(tile.segment(columns), tile.own_line(columns),
                             tile.template leaving<columns>());
    grid.states[rows].put(tile.segment(rows), tile.own_line(rows), tile.template leaving<rows>());
  }
}

template <int Side, class T> void run_tiled(Adi<T> p, cuda::Context& gpu) {
  const Index inner = p.u.rows() - 2, lines = round_up(inner, Side);
  const int segments = lines / Side, tiles = segments * segments;
  const bool resident = gpu.knob("resident", {1, 0}) && segments <= most_resident_segments &&
                        tiles <= gpu.resident_blocks(sweep_resident<T, Side>, Side);
  const Index state_rows = resident ? 2 * segments : segments;
  const Weights<T> weights = column_weights(p);
  const Grid<T, Side> grid{p.u,
                           weights.across,
                           segments,
                           {{gpu, weights.along, inner}, {gpu, weights.across, inner}},
                           {{gpu, state_rows, lines}, {gpu, state_rows, lines}}};
  if (resident) {
    constexpr int cache_line = 32;
    const Matrix<unsigned> arrivals(gpu.counters(2 * segments * cache_line).data(), 2 * segments,
                                    cache_line);
    return gpu.launch_together(sweep_resident<T, Side>, tiles, Side, 0, grid, p.steps, arrivals);
  }
  const auto known = gpu.scratch<T>(lines, lines);
  const cuda::CrossedScans<Side, SegmentSolver<T, Side>, T> scans(
      gpu, {grid.solver[columns], grid.states[columns]}, {grid.solver[rows], grid.states[rows]});
  cuda::run_chain(gpu, [&](cuda::LaunchChain chain) {
    chain.launch(sweep_streamed<Pass::first, T, Side>, tiles, Side, 0, grid, known, false);
    for (Index step = 1; step <= p.steps; step++) {
      scans.launch(chain);
      chain.launch(step < p.steps ? sweep_streamed<Pass::middle, T, Side>
                                  : sweep_streamed<Pass::last, T, Side>,
                   tiles, Side, 0, grid, known, step % 2 == 1);
    }
  });
}

template <class T> void adi(Adi<T> p, cuda::Context& gpu) {
  if (p.u.rows() < 3) return;
  if (gpu.knob("side", {64, 32}) == 64)
    run_tiled<64>(p, gpu);
  else
    run_tiled<32>(p, gpu);
}
POLYBENCH_VARIANT(cuda, adi);
