// Limited by memory: there are two multiplications for each element of A. Since y is the sum of A's
// rows, each weighted by its own dot product with x, A needs to be read only once. One loop takes
// the dots of a few new rows and adds the rows before them, which are still in cache, so that
// memory is never left idle.
#include <utility>

#include "openmp/row_bands.hpp"
#include "problem.hpp"

using openmp::Simd, openmp::streams;

/// Rows whose dots are known, and which are yet to be added to a thread's sums.
template <class T> struct Pending {
  /// Where there are fewer, x stands in with a weight of 0.
  const T* rows[streams];
  T weights[streams] = {};

  explicit Pending(const T* x) { std::fill_n(rows, streams, x); }
};

/// Adds the pending rows, and makes the `fresh` ones pending.
template <class T, std::size_t Rows>
void advance(Atax<T> p, Pending<T>& pending, std::array<Index, Rows> fresh, T* sums) {
  const Pending<T> earlier = std::exchange(pending, Pending<T>(p.x.data()));
  std::array<Simd<T>, Rows> dots = {};
  openmp::along_rows<T>(p.A.cols(), p.A.stride(), [&](auto columns) {
    const Simd<T> factor = columns.load(p.x.data());
    Simd<T> sum = columns.load(sums);
    for (std::size_t r = 0; r != Rows; r++)
      dots[r] += columns.stream(p.A[fresh[r]]) * factor;
    for (int s = 0; s < streams; s++)
      sum += earlier.weights[s] * columns.load(earlier.rows[s]);
    columns.store(sums, sum);
  });
  for (std::size_t r = 0; r != Rows; r++) {
    pending.rows[r] = p.A[fresh[r]];
    pending.weights[r] = openmp::sum_of(dots[r]);
  }
}

template <class T> void atax(Atax<T> p, openmp::Context& cpu) {
  const auto add_rows = [=](openmp::RowGroups groups, T* sums) {
    Pending<T> pending(p.x.data());
    groups.each([&](auto rows) { advance(p, pending, rows, sums); });
    advance(p, pending, std::array<Index, 0>(), sums);
  };
  openmp::RowBands<T>(cpu, p.A.rows(), p.A.cols()).sum_columns(add_rows, [=](Index j, T sum) {
    p.y[j] = sum;
  });
}
POLYBENCH_VARIANT(openmp, atax);
