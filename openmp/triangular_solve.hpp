// Solves a triangular system. The limit is memory, as long as no thread waits for x. So threads
// take thin bands of rows in turn, and each reads its band as far as x is known, which is nearly
// all the way. Only the last few columns and the triangle on the diagonal wait for the bands
// before.
#pragma once

#include "openmp/progress.hpp"
#include "openmp/row_streams.hpp"

namespace openmp {

enum class Triangle { lower, upper };
/// A `unit` diagonal is implied, and never read.
enum class Diagonal { stored, unit };

namespace triangular {

inline constexpr Index band = 32, least_shared_rows = 256;
enum Counter { tickets, solved, counter_count };

template <class T> void prefetch(Matrix<const T> block) {
  constexpr Index line = 64 / sizeof(T);
  for (Index i = 0; i < block.rows(); i++)
    for (Index j = 0; j < block.cols() + line - 1; j += line)
      prefetch_to_l2(block[i] + j);
}

/// rest ← A⁻¹rest, column by column, so that each step waits for only one of the step before.
template <Triangle Part, class T> void substitute(Matrix<const T> A, const T* scales, T* rest) {
  const Index n = A.rows();
  for (Index step = 0; step < n; step++) {
    const Index j = Part == Triangle::lower ? step : n - 1 - step;
    const T known = rest[j] *= scales[j];
    for (Index later = step + 1; later < n; later++) {
      const Index i = Part == Triangle::lower ? later : n - 1 - later;
      rest[i] -= A[i][j] * known;
    }
  }
}

/// Solves for the band that follows the first `before` unknowns, counted in the order of solving.
template <Triangle Part, class T>
void solve_band(Matrix<const T> A, Diagonal diagonal, Vector<const T> b, Vector<T> x, Index before,
                Progress progress) {
  const auto start_of = [&](Index from, Index to) {
    return Part == Triangle::lower ? from : A.rows() - to;
  };
  const Index rows = std::min(band, A.rows() - before), top = start_of(before, before + rows);
  const auto columns = [&](Index from, Index to) {
    return A.block(top, start_of(from, to), rows, to - from);
  };

  T rest[band], scales[band];
  for (Index i = 0; i < rows; i++) {
    rest[i] = b[top + i];
    scales[i] = diagonal == Diagonal::stored ? 1 / A[top + i][top + i] : 1;
  }
  prefetch(columns(std::max<Index>(before - band, 0), before + rows));
  for (Index done = 0; done < before;) {
    progress.wait_for(solved, done + 1);
    const Index known = progress.reached(solved);
    row_dots(columns(done, known), {{0, rows}}, &x[start_of(done, known)],
             [&](Index i, T dot) { rest[i] -= dot; });
    done = known;
  }
  substitute<Part>(columns(before, before + rows), scales, rest);
  std::copy_n(rest, rows, &x[top]);
  progress.publish(solved, before + rows);
}

}  // namespace triangular

/// x ← A⁻¹b, reading only that triangle of A. `x` may be `b`.
template <Triangle Part, class T>
void triangular_solve(Context& cpu, Matrix<const T> A, Diagonal diagonal, Vector<const T> b,
                      Vector<T> x) {
  using namespace triangular;
  const Progress progress(cpu, counter_count);
  const auto take_bands = [&] {
    for (Index before = 0; (before = progress.take_ticket(tickets) * band) < A.rows();)
      solve_band<Part>(A, diagonal, b, x, before, progress);
  };
  if (A.rows() < least_shared_rows) return take_bands();
#pragma omp parallel
  take_bands();
}

}  // namespace openmp
