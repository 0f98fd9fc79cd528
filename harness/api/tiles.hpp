// A matrix cut into square tiles, which are dealt over a grid of ranks in both directions in turn.
#pragma once

#include "harness/api/view.hpp"

namespace polybench {

struct Tiling {
  Index rows, cols, side;
  int grid_rows, grid_cols;

  /// The grid is as square as the number of ranks allows, and never taller than wide.
  static Tiling over(int ranks, Index rows, Index cols, Index side) {
    int grid_rows = 1;
    for (int divisor = 2; divisor * divisor <= ranks; divisor++)
      if (ranks % divisor == 0) grid_rows = divisor;
    return {rows, cols, side, grid_rows, ranks / grid_rows};
  }

  Index tile_rows() const { return ceil_div(rows, side); }
  Index tile_cols() const { return ceil_div(cols, side); }
  Index rows_in(Index i) const { return rows - i * side < side ? rows - i * side : side; }
  Index cols_in(Index j) const { return cols - j * side < side ? cols - j * side : side; }
  int owner(Index i, Index j) const { return i % grid_rows * grid_cols + j % grid_cols; }
};

/// What one rank has of a matrix.
struct OwnTiles {
  Tiling tiling;
  /// Row by row for every tile: its elements, row-major and dense, or null if it is another rank's.
  void* const* addresses;
};

}  // namespace polybench
