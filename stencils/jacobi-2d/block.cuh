// A block's tile of the grid in registers, and the sweeps over it.
#pragma once

#include "cuda/register_tile.cuh"
#include "problem.hpp"
#include "stream.cuh"

using cuda::TileSpan;

/// So many sweeps only add, and then share one multiplication.
constexpr int sweeps_a_scaling = 8;

/// The grid's border where it crosses a tile, before each sweep from one scaling to the next. It is
/// that of A and of B in turn, and grows as the other cells do.
template <class T, class Tile> struct Borders {
  T of_rows[sweeps_a_scaling][2][Tile::width], of_cols[sweeps_a_scaling][2][Tile::height];

  /// `first_grid` is 1 if the first sweep reads B.
  __device__ void load(const Jacobi2d<T>& p, int first_grid, TileSpan rows, TileSpan cols) {
    // A quarter of the block takes each side of each grid.
    constexpr int quarter = Tile::threads / 4;
    const int first = threadIdx.x / quarter / 2, side = threadIdx.x / quarter % 2;
    const Matrix<T> source = first == first_grid ? p.A : p.B;
    const Index border = side * (source.rows() - 1);
    const auto spread = [&](auto& table, int at, T cell) {
      for (int sweep = 0; sweep < sweeps_a_scaling; sweep += 2)
        table[sweep + first][side][at] = (first == 0 ? 1 : 5) * T(stream::growth(sweep)) * cell;
    };
    for (int at = threadIdx.x % quarter; at < cols.inside; at += quarter)
      spread(of_rows, at, source[border][cols.origin + at]);
    for (int at = threadIdx.x % quarter; at < rows.inside; at += quarter)
      spread(of_cols, at, source[rows.origin + at][border]);
    __syncthreads();
  }

  /// The border is at the tile's edge, unless the grid is smaller than a tile.
  __device__ void impose(Tile& tile, int sweep, TileSpan rows, TileSpan cols) const {
    if (rows.origin == 0) impose_row(tile, 0, of_rows[sweep][0]);
    if (cols.origin == 0) impose_col(tile, 0, of_cols[sweep][0]);
    if (rows.last == Tile::height - 1)
      impose_row(tile, Tile::height - 1, of_rows[sweep][1]);
    else if (rows.last >= 0)
      impose_row(tile, rows.last, of_rows[sweep][1]);
    if (cols.last == Tile::width - 1)
      impose_col(tile, Tile::width - 1, of_cols[sweep][1]);
    else if (cols.last >= 0)
      impose_col(tile, cols.last, of_cols[sweep][1]);
  }

 private:
  __device__ static void impose_row(Tile& tile, int row, const volatile T* values) {
    if (row / Tile::own_rows != threadIdx.x / 32) return;
    const unsigned chosen = 1U << row % Tile::own_rows;
#pragma unroll
    for (int r = 0; r < Tile::own_rows; r++)
      if ((chosen >> r & 1) != 0)
#pragma unroll
        for (int c = 0; c < Tile::own_cols; c++)
          tile.cells[r][c] = values[Tile::own_col() + c];
  }

  __device__ static void impose_col(Tile& tile, int col, const volatile T* values) {
    if (col / Tile::own_cols != cuda::lane()) return;
    const unsigned chosen = 1U << col % Tile::own_cols;
#pragma unroll
    for (int c = 0; c < Tile::own_cols; c++)
      if ((chosen >> c & 1) != 0)
#pragma unroll
        for (int r = 0; r < Tile::own_rows; r++)
          tile.cells[r][c] = values[Tile::own_row() + r];
  }
};

template <class T, class Tile> struct SharedMemory {
  typename Tile::Edges edges[2];
  Borders<T, Tile> borders;
};

template <class T, class Tile> struct Block {
  SharedMemory<T, Tile>& shared;
  TileSpan rows, cols;
  bool on_border = rows.has_border() || cols.has_border();
  Tile tile;
  int unscaled = 0;  // the sweeps since the last scaling

  __device__ void load(const Jacobi2d<T>& p, Matrix<T> from, Index first_sweep) {
    tile.load(from, rows, cols);
    if (on_border) shared.borders.load(p, first_sweep % 2, rows, cols);
    tile.arrange(shared.edges[1]);
  }

  __device__ void sweep(int sweeps) {
#pragma unroll 1
    for (; sweeps > 0; sweeps--) {
      if (on_border) shared.borders.impose(tile, unscaled, rows, cols);
      auto& edges = shared.edges[unscaled % 2];
      tile.share(edges);
      __syncthreads();
      tile = tile.swept(edges,
                        [](cuda::Neighbourhood<T> cell) { return cell.centre + cell.around(); });
      if (++unscaled < sweeps_a_scaling) continue;
      tile.scale(T(1 / stream::growth(sweeps_a_scaling)));
      unscaled = 0;
    }
  }

  __device__ void store(Matrix<T> to) {
    if (unscaled > 0) tile.scale(T(1 / stream::growth(unscaled)));
    tile.store(shared.edges[unscaled % 2], to, rows.interior(), cols.interior());
  }
};
