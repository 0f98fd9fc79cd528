// A pass over a matrix that adds up its columns. Each block takes one tile, about as tall as it is
// wide, because a tile costs an atomic addition for each of its columns, and often each of its
// rows.
#pragma once

#include <algorithm>

#include "cuda/variant.cuh"

namespace cuda {

/// A warp takes `Rows` rows of its block's tile at a time, and a lane every 32nd of their columns.
template <int Rows, int Cols> struct MatrixTiles {
  static constexpr int threads = 256, warps = threads / 32, rows_at_a_time = Rows,
                       cols_a_lane = Cols;
  static constexpr int usual_height = 256;
  Index rows, cols;
  unsigned strips, bands;
  int width;

  /// Tiles of equal size for a card that holds `resident` blocks. A large matrix fills the card
  /// many times over, so that it does not matter how full the last wave is.
  MatrixTiles(Index matrix_rows, Index matrix_cols, int resident)
      : rows(matrix_rows),
        cols(matrix_cols),
        strips(ceil_div(cols, 32 * Cols)),
        bands(std::clamp<Index>(resident / strips, 1, ceil_div(rows, Rows * warps))),
        width(round_up(ceil_div(cols, strips), 16)) {
    const Index waves = rows / bands / usual_height;
    if (waves > 1) bands = std::max<Index>(waves * resident / strips, bands);
  }

  unsigned count() const { return strips * bands; }

  __device__ Index top() const { return rows * (blockIdx.x / strips) / bands; }
  __device__ Index bottom() const { return rows * (blockIdx.x / strips + 1) / bands; }
  __device__ Index left() const { return Index{blockIdx.x % strips} * width; }
  __device__ int own_width() const { return min(cols - left(), Index{width}); }

  /// This lane's columns of a row or vector, with zeros where the tile has none.
  template <class T> __device__ void load(const T* row, T (&to)[Cols], bool exists = true) const {
    const T* const own = row + left() + lane();
    const int end = exists ? own_width() - lane() : 0;
#pragma unroll
    for (int c = 0; c < Cols; c++)
      to[c] = 32 * c < end ? __ldcg(own + 32 * c) : T(0);
  }

  /// Adds up all warps' `sums`, and calls `use(j, total)` once for each of the tile's columns.
  template <class T, class Use>
  __device__ void total_columns(const T (&sums)[Cols], Use use) const {
    __shared__ T of_warp[warps][32 * Cols];
#pragma unroll
    for (int c = 0; c < Cols; c++)
      of_warp[threadIdx.x / 32][32 * c + lane()] = sums[c];
    __syncthreads();
    for (int j = threadIdx.x; j < own_width(); j += threads) {
      T total = 0;
#pragma unroll
      for (int warp = 0; warp < warps; warp++)
        total += of_warp[warp][j];
      use(left() + j, total);
    }
  }
};

}  // namespace cuda
