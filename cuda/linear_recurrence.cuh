// Linear recurrences that run both ways along every row or column of a matrix. A whole line a
// thread leaves most of the card idle, so the lines are cut at the edges of tiles. All that one
// segment passes to the next is a small state, which is linear in the state that entered. Hence:
//  1. each segment finds the states that would leave it if none entered;
//  2. `scan_states` turns those into the states that do enter;
//  3. each segment runs again from there.
// Step 3 along one axis and step 1 along the other share a trip to memory.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/variant.cuh"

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
template <class T, int Order> struct Affine {
  using State = Pack<T, Order>;
  State columns[Order], offset;

  __device__ State times(State state, State sum = {}) const {
#pragma unroll
    for (int col = 0; col < Order; col++)
#pragma unroll
      for (int row = 0; row < Order; row++)
        sum.at[row] += columns[col].at[row] * state.at[col];
    return sum;
  }
  __device__ State operator()(State state) const { return times(state, offset); }

  __device__ Affine after(Affine earlier) const {
#pragma unroll
    for (int col = 0; col < Order; col++)
      earlier.columns[col] = times(earlier.columns[col]);
    earlier.offset = (*this)(earlier.offset);
    return earlier;
  }
};

template <class State> struct BothWays {
  State forward, backward;
};

/// The states of every segment (row) of every line (column).
template <class State> struct States {
  polybench::Matrix<State> forward, backward;

  States(Context& gpu, Index segments, Index lines)
      : forward(gpu.scratch<State>(segments, lines)),
        backward(gpu.scratch<State>(segments, lines)) {}

  __device__ BothWays<State> get(Index segment, Index line) const {
    return {forward[segment][line], backward[segment][line]};
  }
  __device__ void put(Index segment, Index line, BothWays<State> states) const {
    forward[segment][line] = states.forward;
    backward[segment][line] = states.backward;
  }
};

constexpr int scan_lines = 8, scan_parts = 32;

/// Scans one way. The threads of a line take a part each: they compose their part's maps, pass
/// through the parts before theirs, and then walk through their own.
template <bool Backward, class State, class MapOf>
__device__ void scan_line(polybench::Matrix<State> states, Index line, MapOf map_of) {
  using Map = decltype(map_of(0));
  __shared__ Map of_part[scan_parts][scan_lines];
  const int segments = states.rows(), each = (segments + scan_parts - 1) / scan_parts;
  const int part = threadIdx.y, parts = (segments + each - 1) / each;
  const int count = min(each, segments - part * each);
  const auto segment = [&](int nth) { return part * each + (Backward ? count - 1 - nth : nth); };

  if (count > 0) {
    Map whole = map_of(segment(0));
#pragma unroll 4
    for (int nth = 1; nth < count; nth++)
      whole = map_of(segment(nth)).after(whole);
    of_part[part][threadIdx.x] = whole;
  }
  __syncthreads();
  State state = {};
#pragma unroll 4
  for (int nth = 0; nth < (Backward ? parts - 1 - part : part) && count > 0; nth++)
    state = of_part[Backward ? parts - 1 - nth : nth][threadIdx.x](state);
  for (int nth = 0; nth < count; nth++) {
    const Map map = map_of(segment(nth));
    states[segment(nth)][line] = state;
    state = map(state);
  }
}

template <class Recurrence, class State>
__global__ void scan_lines_both_ways(Recurrence recurrence, States<State> states) {
  const Index line = global_x();
  scan_line<false>(states.forward, line, [&](int segment) {
    return recurrence.forward_map(segment, states.forward[segment][line]);
  });
  scan_line<true>(states.backward, line, [&](int segment) {
    return recurrence.backward_map(segment, states.backward[segment][line],
                                   states.forward[segment][line]);
  });
}

/// Step 2, for a multiple of `scan_lines` lines. A recurrence gives each segment's `Affine` maps
/// from the states of step 1. Its backward run may feed on its forward run, so `backward_map` also
/// gets the forward state that enters.
template <class Recurrence, class State>
void scan_states(Recurrence recurrence, States<State> states, cudaStream_t stream = nullptr) {
  scan_lines_both_ways<<<states.forward.cols() / scan_lines, dim3(scan_lines, scan_parts), 0,
                         stream>>>(recurrence, states);
}

}  // namespace cuda
