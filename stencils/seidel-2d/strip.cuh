// One lane's part of the pipeline: two time steps of a few rows, a cell of each on every beat.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/launch.cuh"

/// A strip has so many rows, and its warp so many steps.
constexpr int rows = 4, steps_a_lane = 2, depth = 32 * steps_a_lane;

/// On beat b, row r of a step makes the cell in column b − delay.
__host__ __device__ constexpr int delay(int step, int r) { return 2 + 2 * step + r; }

/// Each row trails the row above it by a column, so its upper right neighbour comes from the same
/// beat. Sums over a column of three cells serve three cells each, which leaves six operations a
/// cell.
template <class T> struct Step {
  T made[rows + 1] = {};  // on the latest beat: in the row above the strip, then in its own
  // By row, for the cell that is next:
  T old_right[rows] = {}, old_centre[rows] = {};
  T above_and_below[rows] = {};  // the sum of these two neighbours
  T gathered[rows] = {};         // its own column, and its upper left and lower left neighbours

  /// `above` is the new cell of the row above the strip. `old` are the cells of the strip's rows
  /// and the one below.
  template <class Changes>
  __device__ void advance(T above, const T (&old)[rows + 1], Changes changes) {
    made[0] = above;
#pragma unroll
    for (int r = 0; r < rows; r++) {
      const T corners = made[r] + old[r + 1], right_column = corners + old_right[r];
      const T sum = gathered[r] + made[r + 1] + right_column;
      made[r + 1] = changes(r) ? sum * (T(1) / 9) : old_centre[r];
      gathered[r] = right_column + above_and_below[r];
      above_and_below[r] = corners;
      old_centre[r] = old_right[r];
      old_right[r] = old[r];
    }
  }
};

/// A lane's steps. Each is a row higher than the one before, and takes in that one's last beat.
template <class T> struct Strip {
  Step<T> steps[steps_a_lane];
  T passed[rows + 1];  // the old cells of the first step
  /// How many cells of each row change. The others pass as they are, so that rubbish past the
  /// grid's border never spreads.
  unsigned changing[steps_a_lane][rows];

  /// The steps of the warp from `wanted` on change nothing.
  __device__ Strip(int top, int n, int wanted) {
#pragma unroll
    for (int at = 0; at < steps_a_lane * rows; at++) {
      const int step = first_step() + at / rows, i = top - step + at % rows;
      changing[at / rows][at % rows] =
          cuda::pinned(step < wanted && i >= 1 && i < n - 1 ? n - 2 : 0);
    }
  }

  __device__ static int first_step() { return cuda::lane() * steps_a_lane; }

  /// `entering(r)` is the address of an old cell for lane 0: the other lanes have theirs from the
  /// lane before.
  template <class Entering> __device__ void take_in(Entering entering) {
#pragma unroll
    for (int r = 0; r <= rows; r++) {
      passed[r] = __shfl_up_sync(cuda::whole_warp, steps[steps_a_lane - 1].made[r], 1);
      cuda::load_shared_if(cuda::lane() == 0, passed[r], entering(r));
    }
  }

  template <bool MayMeetBorder>
  __device__ void advance(int beat, cuda::Pack<T, steps_a_lane> above) {
#pragma unroll
    for (int s = steps_a_lane - 1; s >= 0; s--)
      steps[s].advance(above.at[s], s > 0 ? steps[max(s - 1, 0)].made : passed, [&](int r) {
        const int col = beat - delay(first_step() + s, r);
        return !MayMeetBorder || static_cast<unsigned>(col - 1) < changing[s][r];
      });
  }
};
