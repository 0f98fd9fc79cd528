// Deriche's filter on a segment of a line. The filter is linear, so a segment can be filtered as if
// it stood alone. What its neighbours add to it follows later, from two numbers on either side.
#pragma once

#include "cuda/async_copy.cuh"
#include "filter.hpp"

/// The cells of a segment, and of the side of a tile.
constexpr int side = 64;

/// What the cells so far add to the next output, and to the one after it.
template <class T> using State = cuda::Pack<T, 2>;

template <class T> struct BothWays {
  State<T> forward, backward;
};

template <class T> struct SegmentFilter {
  Filter<T> filter;
  /// What each number of a state that enters adds to the cells in turn, and to the state that
  /// leaves.
  State<T> response[side], decay[2] = {{1, 0}, {0, 1}};

  explicit SegmentFilter(T alpha) : filter(alpha) {
    for (int k = 0; k < side; k++)
      response[k] = {backward(decay[0], 0), backward(decay[1], 0)};
  }

  __device__ T forward(State<T>& state, T x) const {
    const T y = filter.a1 * x + state.at[0];
    state = {filter.b1 * y + (filter.a2 * x + state.at[1]), filter.b2 * y};
    return y;
  }
  __host__ __device__ T backward(State<T>& state, T x) const {
    const T y = state.at[0];
    state = {filter.b1 * y + (filter.a3 * x + state.at[1]), filter.b2 * y + filter.a4 * x};
    return y;
  }

  /// Returns the states that leave. Each direction reads the cells anew, which saves registers.
  template <class Cell> __device__ BothWays<T> alone(Cell cell, T (&result)[side]) const {
    BothWays<T> states = {};
#pragma unroll
    for (int k = 0; k < side; k++) {
      const int mirror = side - 1 - k;
      if (k == side / 2) __syncwarp();  // or the compiler keeps the cells
      const T ahead = forward(states.forward, cell(k));
      const T behind = backward(states.backward, cell(mirror));
      result[k] = k < mirror ? ahead : result[k] + ahead;
      result[mirror] = k < mirror ? behind : result[mirror] + behind;
    }
    return states;
  }

  /// The state that leaves a segment, if `alone` would have left it and `entering` enters.
  __device__ State<T> passed_on(State<T> entering, State<T> alone) const {
#pragma unroll
    for (int nth = 0; nth < 2; nth++)
      alone.at[nth] =
          alone.at[nth] + decay[0].at[nth] * entering.at[0] + decay[1].at[nth] * entering.at[1];
    return alone;
  }

  __device__ void add(BothWays<T> entering, T (&result)[side]) const {
#pragma unroll
    for (int k = 0; k < side; k++)
#pragma unroll
      for (int nth = 0; nth < 2; nth++) {
        result[k] += response[k].at[nth] * entering.forward.at[nth];
        result[k] += response[side - 1 - k].at[nth] * entering.backward.at[nth];
      }
  }
};
