// One lane's part of the pipeline: one time step of a few rows, a cell of each row on every beat.
#pragma once

#include "cuda/launch.cuh"

/// Each row trails the row above it by a column, so its upper right neighbour comes from the same
/// beat. Sums over a column of three cells serve three cells each, which leaves six operations a
/// cell.
template <class T, int Rows> struct Strip {
  /// On beat b, row r of a lane makes the cell in column b − delay.
  __host__ __device__ static constexpr int delay(int lane, int r) { return 2 + 2 * lane + r; }

  int top, n;
  T made[Rows + 1] = {};  // on the latest beat: in the row above the strip, then in its own
  // By row, for the cell that is next:
  T old_right[Rows] = {}, old_centre[Rows] = {};
  T above_and_below[Rows] = {};  // the sum of these two neighbours
  T gathered[Rows] = {};         // its own column, and its upper left and lower left neighbours

  __device__ Strip(int first_row, int grid_size) : top(first_row), n(grid_size) {}

  /// `above` is the new cell of the row above the strip. `entering` are the old cells of the
  /// strip's rows and the one below, for lane 0: the other lanes have them from the lane before.
  /// Cells outside the interior pass unchanged, so that rubbish past the border never spreads.
  template <bool NearBorder>
  __device__ void advance(int beat, T above, const volatile T* entering) {
    T old[Rows + 1];
#pragma unroll
    for (int r = 0; r <= Rows; r++) {
      old[r] = __shfl_up_sync(cuda::whole_warp, made[r], 1);
      if (cuda::lane() == 0) old[r] = entering[r];
    }
    made[0] = above;
#pragma unroll
    for (int r = 0; r < Rows; r++) {
      const T corners = made[r] + old[r + 1], right_column = corners + old_right[r];
      made[r + 1] = (gathered[r] + made[r + 1] + right_column) * (T(1) / 9);
      if constexpr (NearBorder) {
        const unsigned i = top + r - 1, j = beat - delay(cuda::lane(), r) - 1, inner = n - 2;
        if (i >= inner || j >= inner) made[r + 1] = old_centre[r];
      }
      gathered[r] = right_column + above_and_below[r];
      above_and_below[r] = corners;
      old_centre[r] = old_right[r];
      old_right[r] = old[r];
    }
  }
};
