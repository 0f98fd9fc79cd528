// Time tiling for 2-D stencils. A block holds a tile of the grid in its registers and sweeps it
// several times for one trip to memory. Each sweep spoils one more ring of cells at the tile's
// edge, so tiles overlap by as many cells as there are sweeps in a launch.
#pragma once

#include "cuda/launch.cuh"

namespace cuda {

/// A thread holds Rows × Cols cells. A warp spans the tile's width, and the warps lie one below
/// another.
template <class T, int Rows, int Cols, int Warps> struct RegisterTile {
  static_assert(Cols % 2 == 1, "an odd count keeps the lanes on different banks of shared memory");
  static constexpr int height = Rows * Warps, width = Cols * 32, threads = 32 * Warps;

  /// Each warp's top and bottom row, for even and odd sweeps, so that a sweep needs one barrier.
  struct Shared {
    T rows[2][2][Warps][width];
  };

  T cells[Rows][Cols];

  /// This thread's first cell, within the tile.
  __device__ static int own_row() { return warp() * Rows; }
  __device__ static int own_col() { return lane() * Cols; }

  /// The tile's corner is at (top, left). Cells outside the grid are 0.
  __device__ void load(Shared& shared, polybench::Matrix<T> grid, int top, int left) {
#pragma unroll
    for (int r = 0; r < Rows; r++)
#pragma unroll
      for (int c = 0; c < Cols; c++) {
        const int i = top + own_row() + r, j = left + 32 * c + lane();
        cells[r][c] = i >= 0 && i < grid.rows() && j >= 0 && j < grid.cols() ? grid[i][j] : T(0);
      }
#pragma unroll
    for (int r = 0; r < Rows; r++)
      regroup<true>(cells[r], shared.rows[1][r % 2][warp()]);
  }

  /// Stores the cells that are `halo` or more from the tile's edge and off the grid's border.
  __device__ void store(Shared& shared, polybench::Matrix<T> grid, int top, int left, int halo) {
    const int row_end = min(top + height - halo, static_cast<int>(grid.rows()) - 1);
    const int col_end = min(left + width - halo, static_cast<int>(grid.cols()) - 1);
    __syncthreads();
#pragma unroll
    for (int r = 0; r < Rows; r++) {
      regroup<false>(cells[r], shared.rows[1][r % 2][warp()]);
#pragma unroll
      for (int c = 0; c < Cols; c++) {
        const int i = top + own_row() + r, j = left + 32 * c + lane();
        if (i >= top + halo && i < row_end && j >= left + halo && j < col_end)
          grid[i][j] = cells[r][c];
      }
    }
  }

  /// Each cell becomes `rule(centre, up, left, right, down)`. Sweeps are numbered from 0 in a
  /// launch.
  template <class Rule> __device__ void sweep(Shared& shared, int number, Rule rule) {
    auto& edges = shared.rows[number % 2];
#pragma unroll
    for (int c = 0; c < Cols; c++) {
      edges[0][warp()][own_col() + c] = cells[0][c];
      edges[1][warp()][own_col() + c] = cells[Rows - 1][c];
    }
    __syncthreads();
    // The outermost warps and lanes read rubbish, in the ring that this sweep spoils anyway.
    const T* above = edges[1][(warp() + Warps - 1) % Warps] + own_col();
    const T* below = edges[0][(warp() + 1) % Warps] + own_col();
    T up[Cols];
#pragma unroll
    for (int c = 0; c < Cols; c++)
      up[c] = above[c];
#pragma unroll
    for (int r = 0; r < Rows; r++) {
      T left = __shfl_up_sync(whole_warp, cells[r][Cols - 1], 1);
      const T beyond = __shfl_down_sync(whole_warp, cells[r][0], 1);
#pragma unroll
      for (int c = 0; c < Cols; c++) {
        const T centre = cells[r][c];
        cells[r][c] = rule(centre, up[c], left, c + 1 < Cols ? cells[r][(c + 1) % Cols] : beyond,
                           r + 1 < Rows ? cells[(r + 1) % Rows][c] : below[c]);
        up[c] = left = centre;
      }
    }
  }

 private:
  __device__ static int warp() { return threadIdx.x / 32; }

  /// Memory wants a row dealt out a cell a lane; the sweep wants neighbours in one lane.
  template <bool ToNeighbours> __device__ static void regroup(T (&row)[Cols], T* buffer) {
#pragma unroll
    for (int c = 0; c < Cols; c++)
      buffer[ToNeighbours ? 32 * c + lane() : own_col() + c] = row[c];
    __syncwarp();
#pragma unroll
    for (int c = 0; c < Cols; c++)
      row[c] = buffer[ToNeighbours ? own_col() + c : 32 * c + lane()];
  }
};

/// The sweeps a launch that cost least. More of them save trips to memory, each worth about
/// `sweeps_per_trip` sweeps, but shrink the useful part of a tile and so can add a wave of blocks.
template <class Tile>
int best_depth(Index rows, Index cols, int resident_blocks, double sweeps_per_trip) {
  int best = 1;
  double least = 1e300;
  for (int depth = 1; 2 * depth < Tile::height && 2 * depth < Tile::width; depth++) {
    const Index tiles = polybench::ceil_div(rows, Tile::height - 2 * depth) *
                        polybench::ceil_div(cols, Tile::width - 2 * depth);
    const double cost = polybench::ceil_div(tiles, resident_blocks) * (1 + sweeps_per_trip / depth);
    if (cost < least) {
      least = cost;
      best = depth;
    }
  }
  return best;
}

}  // namespace cuda
