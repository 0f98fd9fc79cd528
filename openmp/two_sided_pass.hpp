// Ax and Aᵀy in one pass over A.
#pragma once

#include "openmp/row_bands.hpp"

namespace openmp {

/// Calls `use_row(i, (Ax)[i])` for each row and `use_column(j, (Aᵀy)[j])` for each column.
template <class T>
void two_sided_pass(Context& cpu, Matrix<const T> A, Vector<const T> x, Vector<const T> y,
                    auto use_row, auto use_column) {
  const auto add_rows = [=](RowGroups groups, T* sums) {
    groups.each([=]<std::size_t Rows>(std::array<Index, Rows> rows) {
      Simd<T> dots[Rows] = {}, weights[Rows];
      for (std::size_t r = 0; r < Rows; r++)
        weights[r] = y[rows[r]];
      along_rows<T>(A.cols(), A.stride(), [&](auto columns) {
        const Simd<T> factor = columns.load(x.data());
        Simd<T> sum = columns.load(sums);
        for (std::size_t r = 0; r < Rows; r++) {
          const Simd<T> cells = columns.stream(A[rows[r]]);
          dots[r] += cells * factor;
          sum += weights[r] * cells;
        }
        columns.store(sums, sum);
      });
      for (std::size_t r = 0; r < Rows; r++)
        use_row(rows[r], sum_of(dots[r]));
    });
  };
  RowBands<T>(cpu, A.rows(), A.cols()).sum_columns(add_rows, use_column);
}

}  // namespace openmp
