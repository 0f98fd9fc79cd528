// The planes of a 3-D tile on their way from memory. A ring in shared memory keeps several in
// flight without taking registers.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/register_tile.cuh"

namespace cuda {

/// One plane of a register tile, in shared memory.
template <class T, class Tile> struct alignas(16) StagedPlane {
  using Row = Pack<T, Tile::own_cols>;
  Row rows[Tile::height][32];

  __device__ T* at(int row, int col) { return reinterpret_cast<T*>(rows[row]) + col; }

  /// Starts to copy the tile whose corner is at `source`. Cells outside the grid become zeros, so
  /// there is no branch, and the copies mix with the caller's arithmetic.
  __device__ void fetch(const T* source, int stride, TileSpan down, TileSpan across,
                        bool exists = true) {
    source += Tile::own_row() * stride + lane();
    T* const target = at(Tile::own_row(), lane());
    const int rows_left = down.inside - Tile::own_row(),
              cols_left = exists ? across.inside - lane() : 0;
#pragma unroll
    for (int r = 0; r < Tile::own_rows; r++, source += stride)
#pragma unroll
      for (int c = 0; c < Tile::own_cols; c++)
        copy_async_or_zero<1>(target + r * Tile::width + 32 * c, source + 32 * c,
                              (r < rows_left) & (32 * c < cols_left));
  }

  __device__ Tile tile() const {
    Tile result;
#pragma unroll
    for (int r = 0; r < Tile::own_rows; r++) {
      const Row row = rows[Tile::own_row() + r][lane()];
#pragma unroll
      for (int c = 0; c < Tile::own_cols; c++)
        result.cells[r][c] = row.at[c];
    }
    return result;
  }

  /// The rows next to this thread's cells, as `RegisterTile::swept` wants them.
  struct Edges {
    Row upper, lower;

    __device__ T above(int c) const { return upper.at[c]; }
    __device__ T below(int c) const { return lower.at[c]; }
  };

  __device__ Edges edges() const {
    return {rows[max(Tile::own_row() - 1, 0)][lane()],
            rows[min(Tile::own_row() + Tile::own_rows, Tile::height - 1)][lane()]};
  }
};

}  // namespace cuda
