// Memory is the limit, so a thread goes row by row: one long stream in and one out, both fetched
// ahead. A large result is written past the cache.
#include <array>
#include <iterator>

#include "openmp/past_cache.hpp"
#include "openmp/team.hpp"
#include "problem.hpp"

using openmp::lanes, openmp::line_cells, openmp::prefetch_to_l2;

/// The inner cells of one row.
template <class T> class Row {
 public:
  Row(const Convolution2d<T>& p, Index i)
      : from_(&p.A[i][1]), to_(&p.B[i][1]), stride_(p.A.stride()), count_(p.A.cols() - 2) {
    std::copy_n(p.w.data(), 9, weights_);
  }

  void write_cell_by_cell() const {
    for (Index j = 0; j < count_; j++)
      to_[j] = weighted_sum(j, [](const T* cell) { return *cell; });
  }

  /// For at least a vector of cells. The last vector overlaps the one before.
  void write_vectors(bool fetch_next_row) const {
    for (Index next = 0; next < count_; next += lanes<T>) {
      const Index j = std::min(next, count_ - lanes<T>);
      openmp::store(to_ + j, weighted_sum(j, openmp::load<T>));
      if (!fetch_next_row) continue;
      prefetch_to_l2(from_ + 2 * stride_ + j);
      prefetch_to_l2(to_ + stride_ + j);
    }
  }

  /// For at least a line of cells.
  void write_past_cache() const {
    constexpr Index line = line_cells<T>, ahead = 8192 / sizeof(T);
    Index j = openmp::cells_to_next_line(to_);
    std::copy_n(line_from(0).begin(), j, to_);
    for (; j + line <= count_; j += line) {
      prefetch_to_l2(from_ + stride_ + j + ahead);
      openmp::copy_line_past_cache(line_from(j).data(), to_ + j);
    }
    std::copy_n(line_from(count_ - line).rbegin(), count_ - j, std::reverse_iterator(to_ + count_));
  }

 private:
  [[gnu::always_inline]] auto weighted_sum(Index j, auto load) const {
    decltype(load(from_)) sum = 0;
#pragma GCC unroll 9
    for (int w = 0; w < 9; w++)
      sum += weights_[w] * load(from_ + j + (w / 3 - 1) * stride_ + w % 3 - 1);
    return sum;
  }

  [[gnu::always_inline]] auto line_from(Index j) const {
    std::array<T, line_cells<T>> cells;
    for (Index at = 0; at < line_cells<T>; at += lanes<T>)
      openmp::store(&cells[at], weighted_sum(j + at, openmp::load<T>));
    return cells;
  }

  const T* from_;
  T* to_;
  Index stride_, count_;
  /// A copy, which stays in registers since no store can change it.
  T weights_[9];
};

template <class T> void convolution_2d(Convolution2d<T> p, openmp::Context& cpu) {
  const Index rows = p.A.rows(), cols = p.A.cols(), bytes = p.A.size() * sizeof(T);
  if (rows < 3 || cols < 3) return;
  // The lines at a row's ends hold border cells, and are read anyway. Short rows have few others.
  const bool has_long_rows = cols >= 8 * line_cells<T>;
  const bool past_cache =
      is_past_cache(cpu, has_long_rows ? bytes : 0) && cols - 2 >= line_cells<T>;
  const auto team = openmp::Team::for_bytes(cpu, 2.0 * bytes);
#pragma omp parallel if (bytes > 16 << 10)
  team.share_out(rows - 2, [&](Index begin, Index end) __attribute__((flatten)) {
    for (Index i = begin + 1; i <= end; i++)
      if (const Row<T> row(p, i); past_cache)
        row.write_past_cache();
      else if (cols - 2 >= lanes<T>)
        row.write_vectors(i < end);  // the next thread's rows must stay in its cache
      else
        row.write_cell_by_cell();
    openmp::finish_copies();
  });
}
POLYBENCH_VARIANT(openmp, convolution_2d);
