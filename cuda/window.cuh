// For 3 × 3 convolutions, which memory limits. A thread takes a short column of cells and loads
// their neighbourhood once, with all its loads in flight together. The next lane takes the next
// column.
#pragma once

#include "cuda/launch.cuh"

namespace cuda {

/// The interior cells of a matrix that one thread computes. Columns are numbered along the rows
/// without a gap, so that narrow matrices fill their warps too.
template <int Rows> struct ShortColumn {
  Index i, j;
  /// The last column is moved up to fit, and skips the cells that the one above it has.
  int skipped;
  bool exists;

  static Index count(Index rows, Index cols) { return polybench::ceil_div(rows - 2, Rows) * cols; }

  __device__ ShortColumn(Index number, Index rows, Index cols) {
    const Index band = number / cols, top = 1 + band * Rows;
    i = top < rows - 1 - Rows ? top : rows - 1 - Rows;
    j = number - band * cols;
    skipped = top - i;
    exists = top < rows - 1 && j > 0 && j < cols - 1;
  }
};

/// A short column and the ring of cells around it.
template <class T, int Rows> struct Window {
  T cells[Rows + 2][3];

  __device__ Window(const T* column, Index stride) {
#pragma unroll
    for (int r = 0; r < Rows + 2; r++)
#pragma unroll
      for (int c = 0; c < 3; c++)
        cells[r][c] = column[(r - 1) * stride + c - 1];
  }

  /// `sum` plus the neighbourhood of the column's cell `r`, weighted by nine weights.
  __device__ T add_weighted(T sum, int r, const T* weights) const {
#pragma unroll
    for (int at = 0; at < 9; at++)
      sum += weights[at] * cells[r + at / 3][at % 3];
    return sum;
  }
};

}  // namespace cuda
