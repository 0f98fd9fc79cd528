// How the matrix-vector kernels walk a matrix. One core reads memory fastest as a few long streams,
// each fetched well ahead. So a thread cuts its band of rows into four parts and takes a row of
// each at a time, which also shares every load of a vector among four rows.
#pragma once

#include <algorithm>
#include <array>

#include "openmp/simd.hpp"
#include "openmp/variant.hpp"

namespace openmp {

inline constexpr int streams = 4;
inline constexpr Index prefetch_bytes = 1024;

/// Not into L1, which can wait for far fewer lines at once.
inline void prefetch_to_l2(const void* address) { __builtin_prefetch(address, 0, 2); }

/// One vector's width of columns, or what is left of it at the end of a row.
template <class T, bool IsWhole> struct Columns {
  Index first, count, ahead;

  Simd<T> load(const T* row) const {
    if constexpr (IsWhole) return openmp::load(row + first);
    Simd<T> value = 0;
    where(exists(), value).copy_from(row + first, std::experimental::element_aligned);
    return value;
  }

  /// As `load`, for a row that comes from memory.
  Simd<T> stream(const T* row) const {
    prefetch_to_l2(row + ahead);
    return load(row);
  }

  void store(T* row, Simd<T> value) const {
    if constexpr (IsWhole)
      openmp::store(row + first, value);
    else
      where(exists(), value).copy_to(row + first, std::experimental::element_aligned);
  }

 private:
  auto exists() const {
    return Simd<T>([](auto lane) { return T(lane); }) < T(count);
  }
};

/// Calls `visit(columns)` along rows of `length`. Their streams go on `next_row` elements further.
template <class T>
[[gnu::always_inline]] inline void along_rows(Index length, Index next_row, auto visit) {
  const Index distance = std::min<Index>(prefetch_bytes / sizeof(T), length);
  Index j = 0;
  for (; j + lanes<T> <= length; j += lanes<T>)
    visit(Columns<T, true>{j, lanes<T>,
                           j + distance + (j + distance < length ? 0 : next_row - length)});
  if (j < length) visit(Columns<T, false>{j, length - j, j + distance + next_row - length});
}

/// Calls `visit(rows)` with arrays of row numbers, one from each stream, and then with the rows
/// that are left over in arrays of one. With a `step` of −1 the streams run backwards.
void each_row_group(Index begin, Index end, auto visit, int step = 1) {
  const Index each = (end - begin) / streams;
  for (Index i = 0; i < each; i++) {
    std::array<Index, streams> rows;
    for (int stream = 0; stream < streams; stream++)
      rows[stream] = begin + stream * each + (step > 0 ? i : each - 1 - i);
    visit(rows);
  }
  for (Index i = begin + streams * each; i < end; i++)
    visit(std::array{i});
}

/// Calls `use(i, A[i]·x)` for each row from `begin` to `end`.
template <class T>
void row_dots(Matrix<const T> A, Index begin, Index end, const T* x, auto use, int step = 1) {
  each_row_group(
      begin, end,
      [&]<std::size_t Rows>(std::array<Index, Rows> rows) {
        Simd<T> dots[Rows] = {};
        along_rows<T>(A.cols(), step * A.stride(), [&](auto columns) {
          const Simd<T> factor = columns.load(x);
          for (std::size_t r = 0; r < Rows; r++)
            dots[r] += columns.stream(A[rows[r]]) * factor;
        });
        for (std::size_t r = 0; r < Rows; r++)
          use(rows[r], sum_of(dots[r]));
      },
      step);
}

/// How many threads get a band of rows. Starting a team takes longer than a small matrix does.
inline Index band_count(Context& cpu, Index rows, Index cols) {
  constexpr Index least_shared_size = 8000;
  return rows * cols < least_shared_size ? 1 : std::clamp<Index>(rows / streams, 1, cpu.threads());
}

/// Calls `visit(begin, end)` for a band of rows on each thread.
void each_band(Context& cpu, Index rows, Index cols, auto visit) {
  const Index bands = band_count(cpu, rows, cols);
  if (bands == 1) return visit(0, rows);
#pragma omp parallel for schedule(static)
  for (Index band = 0; band < bands; band++)
    visit(rows * band / bands, rows * (band + 1) / bands);
}

/// As `each_band`, for `add_band(begin, end, sums)` that adds to a thread's own sum of each column.
/// Then calls `use(j, total)` for each column.
template <class T> void sum_columns(Context& cpu, Index rows, Index cols, auto add_band, auto use) {
  constexpr Index line_pair = 128 / sizeof(T);
  const Index bands = band_count(cpu, rows, cols);
  const auto sums = cpu.scratch<T>(bands, round_up(cols, line_pair));
  const auto sum_band = [&](Index band) {
    std::fill_n(sums[band], cols, 0);
    add_band(rows * band / bands, rows * (band + 1) / bands, sums[band]);
  };
  const auto total_strip = [&](Index first, Index end) {
    for (Index band = 1; band < bands; band++)
      for (Index j = first; j < end; j++)
        sums[0][j] += sums[band][j];
    for (Index j = first; j < end; j++)
      use(j, sums[0][j]);
  };
  if (bands == 1) {
    sum_band(0);
    total_strip(0, cols);
    return;
  }
  const Index strip = round_up(ceil_div(cols, cpu.threads()), line_pair);
#pragma omp parallel
  {
#pragma omp for schedule(static)
    for (Index band = 0; band < bands; band++)
      sum_band(band);
#pragma omp for schedule(static) nowait
    for (Index first = 0; first < cols; first += strip)
      total_strip(first, std::min(first + strip, cols));
  }
}

}  // namespace openmp
