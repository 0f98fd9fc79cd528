// Transposition in the vector registers.
#pragma once

#include "openmp/simd.hpp"

namespace openmp {

/// Transposes a square of `lanes` rows. Each round interleaves the upper half of the rows with the
/// lower half, which rotates the bits of an element's index by one.
template <class T> void transpose_square(const T* from, Index from_stride, T* to, Index to_stride) {
  constexpr int size = lanes<T>, half = size / 2;
  Simd<T> rows[size], mixed[size];
#pragma GCC unroll 16
  for (int i = 0; i < size; i++)
    rows[i] = load(from + i * from_stride);
#pragma GCC unroll 4
  for (int round = 1; round < size; round *= 2) {
#pragma GCC unroll 8
    for (int i = 0; i < half; i++) {
      const Simd<T> even = rows[i], odd = rows[i + half];
      mixed[2 * i] = Simd<T>([&](auto lane) { return (lane % 2 ? odd : even)[lane / 2]; });
      mixed[2 * i + 1] =
          Simd<T>([&](auto lane) { return (lane % 2 ? odd : even)[half + lane / 2]; });
    }
#pragma GCC unroll 16
    for (int i = 0; i < size; i++)
      rows[i] = mixed[i];
  }
#pragma GCC unroll 16
  for (int i = 0; i < size; i++)
    store(to + i * to_stride, rows[i]);
}

/// to ← fromᵀ
template <class T>
[[gnu::noinline]] void transpose(polybench::Matrix<const T> from, polybench::Matrix<T> to) {
  constexpr Index size = lanes<T>;
  if (from.rows() < size || from.cols() < size) {
    for (Index i = 0; i < from.rows(); i++)
      for (Index j = 0; j < from.cols(); j++)
        to[j][i] = from[i][j];
    return;
  }
  // The last square of a row or column overlaps the one before it.
  for (Index row = 0; row < from.rows(); row += size)
    for (Index col = 0; col < from.cols(); col += size) {
      const Index i = std::min(row, from.rows() - size), j = std::min(col, from.cols() - size);
      transpose_square(from[i] + j, from.stride(), to[j] + i, to.stride());
    }
}

}  // namespace openmp
