// Linear recurrences that run both ways along every row or column of a matrix. A whole line a
// thread leaves most of the card idle, so the lines are cut at the edges of tiles. All that one
// segment passes to the next is one number, its state, which is linear in the state that entered.
// Hence:
//  1. each segment finds the states that would leave it if none entered;
//  2. a scan turns those into the states that do enter;
//  3. each segment runs again from there.
// A run along the columns may follow one along the rows. Since both are linear, the states of the
// second are those of the original matrix, after the first has run along them too.
// So both runs together need one trip to memory for step 1, and one for step 3.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/overlap.cuh"

namespace cuda {

/// A thread's segment of a line.
template <class T, int Stride> struct Segment {
  T* first;
  __device__ T& operator[](int k) const { return first[k * Stride]; }
};

/// A square of a matrix in shared memory, for a block with one thread a line.
template <class T, int Side> struct LineTile {
  T at[Side][Side + 1];  // the spare column spreads a column over all banks

  __device__ Segment<T, 1> own_row() { return {at[threadIdx.x]}; }
  __device__ Segment<T, Side + 1> own_column() { return {&at[0][threadIdx.x]}; }

  /// Starts to fill this thread's column, with zeros past the matrix's edge.
  __device__ void fetch(polybench::Matrix<const T> from, Index top, Index left) {
    const Index col = left + threadIdx.x;
    const int rows = col < from.cols() ? min(from.rows() - top, Index{Side}) : 0;
    const T* source = &from[top][col];
    if (rows == Side) {
#pragma unroll
      for (int k = 0; k < Side; k++, source += from.stride())
        copy_async<1>(&own_column()[k], source);
    } else {
      for (int k = 0; k < Side; k++, source += from.stride())
        copy_async<1>(&own_column()[k], k < rows ? source : from.data(), k < rows);
    }
    close_copy_group();
  }

  __device__ void await_fetch() {
    await_copy_groups<0>();
    __syncthreads();
  }

  /// Stores this thread's column, up to the matrix's edge.
  __device__ void store(polybench::Matrix<T> to, Index top, Index left) {
    const Index col = left + threadIdx.x;
    const int rows = col < to.cols() ? min(to.rows() - top, Index{Side}) : 0;
    T* target = &to[top][col];
#pragma unroll 8
    for (int k = 0; k < rows; k++, target += to.stride())
      *target = own_column()[k];
  }
};

/// Which tile a block takes. A pass in reverse starts on what the pass before it left in L2.
struct TilePlace {
  int down, across;

  __device__ TilePlace(unsigned tiles_across, bool reverse) {
    const unsigned tile = reverse ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    down = tile / tiles_across;
    across = tile % tiles_across;
  }
};

/// The state that leaves a stretch of a line, as a function of the state that enters it.
template <class T> struct Affine {
  T factor, offset;

  __device__ T operator()(T state) const { return factor * state + offset; }
  __device__ Affine after(Affine earlier) const {
    return {factor * earlier.factor, (*this)(earlier.offset)};
  }
};

template <class T> struct BothWays {
  T forward, backward;
};

enum Way { forward, backward };

/// The states of every segment of every line. A line is a column of `cells`.
template <class T> struct States {
  polybench::Matrix<T> cells;

  States(Context& gpu, Index segments, Index lines) : cells(gpu.scratch<T>(2 * segments, lines)) {}

  __host__ __device__ int segments() const { return cells.rows() / 2; }

  __device__ T get(Way way, Index segment, Index line) const {
    return cells[2 * segment + way][line];
  }
  __device__ void put(Way way, Index segment, Index line, T state) const {
    cells[2 * segment + way][line] = state;
  }

  __device__ BothWays<T> get(Index segment, Index line) const {
    return {get(forward, segment, line), get(backward, segment, line)};
  }
  __device__ void put(Index segment, Index line, BothWays<T> states) const {
    put(forward, segment, line, states.forward);
    put(backward, segment, line, states.backward);
  }
};

constexpr int scan_threads = 256, scan_batch = 8;

/// Scans one way. The threads of a line take a part each: they compose their part's maps, pass
/// through the parts before theirs, and then walk through their own.
template <Way Goes, class T, class MapOf>
__device__ void scan_line(States<T> states, Index line, int parts, MapOf map_of) {
  using Map = Affine<T>;
  __shared__ Map of_part[scan_threads];
  const int segments = states.segments(), each = (segments + parts - 1) / parts;
  const int lines = scan_threads / parts, part = threadIdx.x / lines;
  const int end = line < states.cells.cols() ? min((part + 1) * each, segments) : 0;
  const auto each_own_map = [&](auto use) {
    const auto segment = [&](int nth) { return Goes == forward ? nth : segments - 1 - nth; };
    for (int first = part * each; first < end; first += scan_batch) {
      Map maps[scan_batch];  // all loads are under way before the first is needed
#pragma unroll
      for (int nth = 0; nth < scan_batch; nth++)
        if (first + nth < end) maps[nth] = map_of(segment(first + nth));
#pragma unroll
      for (int nth = 0; nth < scan_batch; nth++)
        if (first + nth < end) use(segment(first + nth), maps[nth]);
    }
  };

  Map whole{1, 0};
  each_own_map([&](int, const Map& map) { whole = map.after(whole); });
  of_part[threadIdx.x] = whole;
  __syncthreads();
  T state = 0;
#pragma unroll 4
  for (int earlier = 0; earlier < part; earlier++)
    state = of_part[earlier * lines + threadIdx.x % lines](state);
  each_own_map([&](int segment, const Map& map) {
    states.put(Goes, segment, line, state);
    state = map(state);
  });
  __syncthreads();
}

/// A recurrence gives each segment's `Affine` maps from the states of step 1. Its backward run may
/// feed on its forward run, so `backward_map` also gets the forward state that enters.
template <class Recurrence, class T> struct Scan {
  Recurrence recurrence;
  States<T> states;
  int parts = 1;

  /// A few long lines are shared among the most threads.
  Scan(Recurrence recurrence, States<T> states) : recurrence(recurrence), states(states) {
    while (parts < 16 && states.segments() > 2 * parts)
      parts *= 2;
    while (parts < 128 && states.segments() > scan_batch * parts && blocks() < 64)
      parts *= 2;
  }

  __host__ __device__ unsigned blocks() const {
    return polybench::ceil_div(states.cells.cols() * parts, scan_threads);
  }
};

template <class Recurrence, class T>
__global__ void __launch_bounds__(scan_threads)
    scan_lines_both_ways(Scan<Recurrence, T> first, Scan<Recurrence, T> second) {
  const bool is_first = blockIdx.x < first.blocks();
  const Recurrence recurrence = is_first ? first.recurrence : second.recurrence;
  const States<T> states = is_first ? first.states : second.states;
  const int parts = is_first ? first.parts : second.parts, lines = scan_threads / parts;
  const Index line =
      Index{blockIdx.x - (is_first ? 0 : first.blocks())} * lines + threadIdx.x % lines;
  await_earlier_kernel();
  scan_line<forward>(states, line, parts, [&](int segment) {
    return recurrence.forward_map(segment, states.get(forward, segment, line));
  });
  scan_line<backward>(states, line, parts, [&](int segment) {
    return recurrence.backward_map(segment, states.get(backward, segment, line),
                                   states.get(forward, segment, line));
  });
}

template <int Step, int Side, class Recurrence, class T>
__global__ void __launch_bounds__(Side)
    step_along_rows(Recurrence recurrence, polybench::Matrix<T> cells, States<T> states) {
  __shared__ LineTile<T, Side> tile;
  const auto [down, across] = TilePlace(states.segments(), Step == 1);
  const Index top = Index{down} * Side, left = Index{across} * Side, row = top + threadIdx.x;
  await_earlier_kernel();
  tile.fetch(cells, top, left);
  if constexpr (Step == 1) {
    tile.await_fetch();
    states.put(across, row, recurrence.leaving(across, tile.own_row()));
  } else {
    const auto entering = states.get(across, row);
    tile.await_fetch();
    recurrence.run(across, tile.own_row(), entering);
    __syncthreads();
    tile.store(cells, top, left);
  }
}

/// Step 2 for two runs, along one axis and then the other. The states of the second run are rows of
/// a small matrix, which takes all three steps of the first run.
template <int Side, class Recurrence, class T> struct CrossedScans {
  using OneScan = Scan<Recurrence, T>;
  OneScan first, second, of_states;

  CrossedScans(Context& gpu, OneScan first, OneScan second)
      : first(first),
        second(second),
        of_states{
            first.recurrence,
            {gpu, first.states.segments(), polybench::round_up(second.states.cells.rows(), Side)}} {
  }

  void launch(LaunchChain chain) const {
    const auto step = [&](auto kernel) {
      const unsigned tiles = of_states.states.cells.cols() / Side * of_states.states.segments();
      chain.launch(kernel, tiles, Side, 0, first.recurrence, second.states.cells, of_states.states);
    };
    const auto scan = scan_lines_both_ways<Recurrence, T>;
    chain.launch(scan, first.blocks() + second.blocks(), scan_threads, 0, first, second);
    step(step_along_rows<1, Side, Recurrence, T>);
    chain.launch(scan, of_states.blocks(), scan_threads, 0, of_states, of_states);
    step(step_along_rows<3, Side, Recurrence, T>);
  }
};

}  // namespace cuda
