// The matrix as the factorisations see it: two lower triangles of tiles, L and the transpose of U.
// The same code then computes both, and Cholesky is the case in which they are one.
#pragma once

#include "cuda/factor/engines.cuh"

namespace cuda::factor {

enum class Method { lu, cholesky };

constexpr int tile_side = 64, tile_cells = tile_side * tile_side;
constexpr int blocks_across = tile_side / block_side;
/// A column of a tile's blocks.
constexpr int panel_cells = blocks_across * block_cells;
constexpr int tile_warps = blocks_across / 2, tile_team = 32 * tile_warps;

/// The first of the two rows of blocks that this warp holds.
__device__ inline int own_block_row() { return threadIdx.x / 32 * 2; }

constexpr int side_l = 0, side_u = 1;

struct Tile {
  int side, row, column;
};

template <Method method, class T> struct Triangles {
  static constexpr int sides = method == Method::lu ? 2 : 1;

  Matrix<T> A;
  /// Tiles along an edge.
  int across;
  /// A copy of each finished tile, panel after panel, so that a row of tiles is one aligned stream
  /// whatever A's size. The diagonal blocks of a diagonal tile hold their inverses.
  T* packed;
  /// For each row of each side, how many of its tiles are finished.
  unsigned* finished;

  __host__ __device__ static Index tiles_before(Index row) { return sides * row * (row + 1) / 2; }
  __device__ static int opposite(int side) { return sides - 1 - side; }

  __device__ T* packed_tile(Tile tile) const {
    return packed +
           (tiles_before(tile.row) + tile.side * (tile.row + 1) + tile.column) * tile_cells;
  }
  __device__ unsigned* progress(int side, int row) const { return finished + row * sides + side; }

  /// An identity pads the matrix to whole tiles. Cholesky's reads stay in the lower triangle.
  __device__ void read(Tile tile, Piece<T> (&pieces)[blocks_across]) const {
    each_cell(tile, pieces, [&](T& value, const T* cell, int i, int j) {
      value = i == j;
      if (max(i, j) < size() && (method == Method::lu || j <= i)) value = *cell;
    });
  }

  __device__ void write(Tile tile, Piece<T> (&pieces)[blocks_across]) const {
    each_cell(tile, pieces, [&](T value, T* cell, int i, int) {
      if (i < size()) *cell = value;
    });
  }

 private:
  __device__ int size() const { return static_cast<int>(A.rows()); }

  template <class Visit>
  __device__ void each_cell(Tile tile, Piece<T> (&pieces)[blocks_across], Visit visit) const {
    const bool mirrored = method == Method::lu && tile.side == side_u;
    const Index down = mirrored ? 1 : A.stride(), right = mirrored ? A.stride() : 1;
    const int i = tile.row * tile_side + own_block_row() * block_side + own_row();
    int j = tile.column * tile_side + own_column();
    T* first = A.data() + i * down + j * right;
    asm volatile("" : "+l"(first));  // or all the addresses are kept from `read` until `write`
#pragma unroll
    for (Piece<T>& piece : pieces) {
#pragma unroll
      for (int half = 0; half < 2; half++)
#pragma unroll
        for (int cell = 0; cell < 2; cell++)
          visit(piece.half[half].at[cell], first + half * block_side * down + cell * right,
                i + half * block_side, j + cell);
      first += block_side * right;
      j += block_side;
    }
  }
};

__device__ inline int block_at(int block_row, int block_column) {
  return block_column * panel_cells + block_row * block_cells;
}

}  // namespace cuda::factor
