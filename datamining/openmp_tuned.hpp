// The tuned steps that correlation and covariance share. Every thread of a team calls them.
#pragma once

#include "openmp/gemm.hpp"

namespace datamining {

/// Column sums over a team. Each thread keeps the same band of rows, which its cache then holds.
template <class T> class ColumnSums {
 public:
  ColumnSums(openmp::Context& cpu, Matrix<T> data)
      : data_(data), partial_(cpu.scratch<T>(cpu.threads(), round_up(data.cols(), 64))) {}

  /// Calls `visit(cell, j)` for the calling thread's rows.
  void each_cell(auto visit) const {
    const Index thread = omp_get_thread_num(), team = omp_get_num_threads();
    for (Index i = data_.rows() * thread / team; i < data_.rows() * (thread + 1) / team; i++) {
      T* const row = data_[i];
#pragma omp simd
      for (Index j = 0; j < data_.cols(); j++)
        visit(row[j], j);
    }
  }

  /// results[j] ← finish(the sum of `term(cell, j)` over column j). A barrier follows.
  void sum(Vector<T> results, auto term, auto finish) const {
    T* const own = partial_[omp_get_thread_num()];
    std::fill_n(own, data_.cols(), T(0));
    each_cell([=](T cell, Index j) { own[j] += term(cell, j); });
#pragma omp barrier
    const int team = omp_get_num_threads();
#pragma omp for
    for (Index j = 0; j < data_.cols(); j += openmp::lanes<T>) {
      // The lanes past the last column are never used.
      openmp::Simd<T> total = 0;
      for (int thread = 0; thread < team; thread++)
        total += openmp::load(partial_[thread] + j);
      for (Index lane = 0; lane < std::min(openmp::lanes<T>, data_.cols() - j); lane++)
        results[j + lane] = finish(total[lane]);
    }
  }

  void means(Vector<T> results) const {
    sum(results, [](T cell, Index) { return cell; }, [this](T sum) { return sum / data_.rows(); });
  }

 private:
  Matrix<T> data_, partial_;
};

/// Copies a part of the lower triangle across the diagonal. Each band of columns becomes a band of
/// rows, written from left to right.
template <class T> void mirror(Matrix<T> C, openmp::Part part) {
  constexpr Index band = openmp::lanes<T>;
  for (Index left = part.left; left < part.right; left += band) {
    const Index right = std::min(left + band, part.right);
    const Index below = std::clamp(right, part.top, part.bottom), rows = part.bottom - below;
    for (Index j = left; j < right; j++)
      for (Index i = std::max(j + 1, part.top); i < below; i++)
        C[j][i] = C[i][j];
    for (Index j = right; j < std::min(right + band, part.right); j++)
      for (Index i = below; i < part.bottom; i += band)
        __builtin_prefetch(C[j] + i, 1, 2);
    openmp::transpose<T>(C.block(below, left, rows, right - left),
                         C.block(left, below, right - left, rows));
  }
}

/// C ← αXᵀX in the calling thread's part of the lower triangle, which is returned, and in that
/// part's mirror image.
template <class T>
openmp::Part gram_matrix(const openmp::Multiplier<T>& core, T alpha, Matrix<T> X, Matrix<T> C) {
  const openmp::Part part = core.share(C, openmp::Cells::lower_triangle);
  core.multiply({alpha, 0}, transposed(X), X, C, part.cells);
  // A band has a cell in the page of every row, and the TLB must keep those for the next band.
  constexpr Index rows = 512;
  for (Index top = part.top; top < part.bottom; top += rows)
    mirror(C,
           openmp::Part{top, std::min(top + rows, part.bottom), part.left, part.right, part.cells}
               .trimmed());
  return part;
}

}  // namespace datamining
