// Both products of a matrix in one pass over it: each row's dot product with x gives that row a
// weight, and the weighted rows add up to y. One loop takes the dots of a few new rows and adds the
// rows before them, which are still in cache, so that memory is never left idle.
#pragma once

#include <algorithm>

#include "openmp/simd.hpp"
#include "openmp/variant.hpp"

namespace openmp {
namespace two_sided {

inline constexpr int group = 4;

/// Sets y to the weighted sum of the rows from `begin` to `end`.
template <class T, class Weigh>
void add_rows(Matrix<const T> A, Index begin, Index end, const T* x, Weigh weigh, T* y) {
  const Index n = A.cols(), whole = n - n % lanes<T>;
  std::fill_n(y, n, 0);
  T weights[group] = {};
  for (Index first = begin; first < end + group; first += group) {
    // Past either end, a row that is there stands in, with no weight.
    const T *fresh[group], *earlier[group];
    Simd<T> dots[group] = {};
    for (int r = 0; r < group; r++) {
      fresh[r] = A[std::min(first + r, end - 1)];
      earlier[r] = A[std::clamp(first + r - group, begin, end - 1)];
    }
    for (Index j = 0; j < whole; j += lanes<T>) {
      Simd<T> sum = load(y + j);
#pragma GCC unroll 4
      for (int r = 0; r < group; r++) {
        __builtin_prefetch(fresh[r] + j + 1024 / sizeof(T));
        dots[r] += load(fresh[r] + j) * load(x + j);
        sum += weights[r] * load(earlier[r] + j);
      }
      store(y + j, sum);
    }
    for (int r = 0; r < group; r++) {
      T dot = sum_of(dots[r]);
      for (Index j = whole; j < n; j++) {
        dot += fresh[r][j] * x[j];
        y[j] += weights[r] * earlier[r][j];
      }
      weights[r] = first + r < end ? weigh(first + r, dot) : 0;
    }
  }
}

}  // namespace two_sided

/// y ← Σᵢ weigh(i, A[i]·x) · A[i]
template <class T, class Weigh>
void two_sided_pass(Context& cpu, Matrix<const T> A, Vector<const T> x, Weigh weigh, Vector<T> y) {
  const Index m = A.rows(), n = A.cols();
  const Index bands =
      A.size() < 8000 ? 1 : std::clamp<Index>(m / two_sided::group, 1, cpu.threads());
  if (bands == 1) return two_sided::add_rows(A, 0, m, x.data(), weigh, y.data());

  const auto partial = cpu.scratch<T>(bands, round_up(n, 32));
  const Index strip = round_up(ceil_div(n, cpu.threads()), 32);
#pragma omp parallel
  {
#pragma omp for schedule(static)
    for (Index band = 0; band < bands; band++)
      two_sided::add_rows(A, m * band / bands, m * (band + 1) / bands, x.data(), weigh,
                          partial[band]);
#pragma omp for schedule(static) nowait
    for (Index first = 0; first < n; first += strip)
      for (Index band = 0; band < bands; band++)
        for (Index j = first; j < std::min(first + strip, n); j++)
          y[j] = (band == 0 ? 0 : y[j]) + partial[band][j];
  }
}

}  // namespace openmp
