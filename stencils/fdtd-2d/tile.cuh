// A tile of all three fields in a block's registers. Each thread also keeps the row of ey below its
// own cells up to date, so that warps exchange only hz and a step needs one barrier.
#pragma once

#include "cuda/register_tile.cuh"
#include "stream.cuh"

using cuda::TileSpan;

template <class T, class Tile> struct FieldTile {
  static constexpr int rows = Tile::own_rows, cols = Tile::own_cols;
  Tile ex, ey, hz;
  T ey_below[cols];

  /// Where the grid's border lies, counted from this thread's first cell.
  struct Border {
    bool first_row, first_col;
    int last_row, last_col;
  };

  template <bool OnBorder>
  __device__ void step(typename Tile::Edges& edges, Border border, const T* source) {
    const T first_ey = OnBorder && border.first_row ? *source : T(0);
    hz.share(edges);
#pragma unroll
    for (int r = 0; r < rows; r++) {
      const T before = __shfl_up_sync(cuda::whole_warp, hz.cells[r][cols - 1], 1);
      if (!OnBorder || !border.first_col) ex.cells[r][0] -= T(0.5) * (hz.cells[r][0] - before);
#pragma unroll
      for (int c = 1; c < cols; c++)
        ex.cells[r][c] -= T(0.5) * (hz.cells[r][c] - hz.cells[r][c - 1]);
    }
    __syncthreads();
#pragma unroll
    for (int c = 0; c < cols; c++) {
#pragma unroll
      for (int r = 1; r < rows; r++)
        ey.cells[r][c] -= T(0.5) * (hz.cells[r][c] - hz.cells[r - 1][c]);
      ey_below[c] -= T(0.5) * (edges.below(c) - hz.cells[rows - 1][c]);
      ey.cells[0][c] -= T(0.5) * (hz.cells[0][c] - edges.above(c));
      if (OnBorder && border.first_row) ey.cells[0][c] = first_ey;
    }
#pragma unroll
    for (int r = 0; r < rows; r++) {
      const T beyond = __shfl_down_sync(cuda::whole_warp, ex.cells[r][0], 1);
#pragma unroll
      for (int c = 0; c < cols; c++) {
        const T right = c + 1 < cols ? ex.cells[r][(c + 1) % cols] : beyond;
        const T down = r + 1 < rows ? ey.cells[(r + 1) % rows][c] : ey_below[c];
        const T curl = right - ex.cells[r][c] + down - ey.cells[r][c];
        if (!OnBorder || (r != border.last_row && c != border.last_col))
          hz.cells[r][c] -= T(0.7) * curl;
      }
    }
  }

  using Edges = typename Tile::Edges[2];

  __device__ void load(Edges& edges, Fields<T> from, TileSpan down, TileSpan across) {
    ey.load(from.ey, down, across);
    ex.load(from.ex, down, across);
    hz.load(from.hz, down, across);
    ey.arrange(edges[0]);
    ex.arrange(edges[0]);
    hz.arrange(edges[0]);
  }

  __device__ void run(Edges& edges, const T* fict, int steps, TileSpan down, TileSpan across) {
    ey.share(edges[1]);
    __syncthreads();
#pragma unroll
    for (int c = 0; c < cols; c++)
      ey_below[c] = edges[1].below(c);

    if (down.has_border() || across.has_border()) {
      const Border border{down.origin + Tile::own_row() == 0, across.origin + Tile::own_col() == 0,
                          down.last - Tile::own_row(), across.last - Tile::own_col()};
      for (int nth = 0; nth < steps; nth++)
        step<true>(edges[nth % 2], border, fict + nth);
    } else {
      for (int nth = 0; nth < steps; nth++)
        step<false>(edges[nth % 2], {}, nullptr);
    }
  }

  __device__ void store(Edges& edges, Fields<T> to, TileSpan down, TileSpan across) {
    __syncthreads();
    ex.store(edges[0], to.ex, down, across);
    ey.store(edges[0], to.ey, down, across);
    hz.store(edges[0], to.hz, down, across);
  }
};
