// The kinds of left operand. Each hands out strips of its rows, and names the memory behind a strip
// so that it can be prefetched. Rows that lie along k in memory are read where they are; any other
// strip is gathered into a small buffer first.
#pragma once

#include "openmp/gemm/pack.hpp"

namespace openmp::gemm_core {

/// The most columns of A that one pass over C takes in, and that a buffer for a strip holds.
inline constexpr Index deepest_slab = 512;

/// At most `tile_rows` rows from row i, and `depth` columns from column k.
struct Window {
  Index i, k, rows, depth;
};

/// Gathers `element(i, k)` for a window, with zeros for the rows that it lacks.
template <class T> void gather(Window w, T* buffer, auto element) {
  for (Index k = 0; k < w.depth; k++)
#pragma GCC unroll 1
    for (Index i = 0; i < tile_rows; i++)
      buffer[k * tile_rows + i] = i < w.rows ? element(w.i + i, w.k + k) : 0;
}

template <class T> [[gnu::noinline]] void gather(Window w, T* buffer, Operand<T> A) {
  if (w.depth == 0) return;
  const Matrix<const T> piece = block_of(A, w.i, w.k, w.rows, w.depth).stored;
  if (A.is_transposed && w.rows == tile_rows) {
    for (Index k = 0; k < w.depth; k++)
      __builtin_memcpy(buffer + k * tile_rows, piece[k], tile_rows * sizeof(T));
    return;
  }
  if (w.rows < tile_rows) std::fill_n(buffer, w.depth * tile_rows, T(0));
  if (A.is_transposed)
    for (Index k = 0; k < w.depth; k++)
      std::copy_n(piece[k], w.rows, buffer + k * tile_rows);
  else
    transpose<T>(piece, {buffer, w.depth, w.rows, tile_rows});
}

template <class T> struct General {
  Operand<T> A;

  Index cols() const { return A.cols(); }
  /// Row i holds only zeros before this column.
  static Index first_k(Index /*i*/) { return 0; }

  void announce(Window w, Lookahead& lookahead) const {
    lookahead.add(block_of(A, w.i, w.k, w.rows, w.depth).stored);
  }
  Strip<T> strip(Window w, T* buffer) const {
    if (!A.is_transposed && w.rows == tile_rows) return {A.stored[w.i] + w.k, A.stored.stride(), 1};
    gather(w, buffer, A);
    return {buffer, 1, tile_rows};
  }
};

/// A window's columns before, on and after the square where its rows cross the diagonal.
struct AroundDiagonal {
  Window before, on, after;

  explicit AroundDiagonal(Window w) {
    const Index end = w.k + w.depth;
    const Index first = std::clamp(w.i, w.k, end), last = std::clamp(w.i + w.rows, w.k, end);
    before = {w.i, w.k, w.rows, first - w.k};
    on = {w.i, first, w.rows, last - first};
    after = {w.i, last, w.rows, end - last};
  }
};

/// A symmetric matrix of which the lower triangle is stored.
template <class T> struct Symmetric {
  Matrix<const T> lower;

  Index cols() const { return lower.cols(); }
  static Index first_k(Index /*i*/) { return 0; }

  void announce(Window w, Lookahead& lookahead) const {
    const auto [before, on, after] = AroundDiagonal(w);
    lookahead.add(lower.block(w.i, w.k, w.rows, before.depth + on.depth));
    lookahead.add(lower.block(after.k, w.i, after.depth, w.rows));
  }
  Strip<T> strip(Window w, T* buffer) const {
    const auto [before, on, after] = AroundDiagonal(w);
    if (before.depth == w.depth) return General<T>{lower}.strip(w, buffer);
    gather(before, buffer, Operand<T>(lower));
    gather(on, buffer + (on.k - w.k) * tile_rows,
           [this](Index i, Index k) { return lower[std::max(i, k)][std::min(i, k)]; });
    gather(after, buffer + (after.k - w.k) * tile_rows, transposed(lower));
    return {buffer, 1, tile_rows};
  }
};

/// The transpose of a lower triangular matrix, with ones implied on the diagonal.
template <class T> struct TransposedUnitLower {
  Matrix<const T> lower;

  Index cols() const { return lower.cols(); }
  static Index first_k(Index i) { return i; }

  void announce(Window w, Lookahead& lookahead) const {
    lookahead.add(lower.block(w.k, w.i, w.depth, w.rows));
  }
  Strip<T> strip(Window w, T* buffer) const {
    const AroundDiagonal parts(w);
    gather(parts.on, buffer, [this](Index i, Index k) { return k > i ? lower[k][i] : T(k == i); });
    gather(parts.after, buffer + parts.on.depth * tile_rows, transposed(lower));
    return {buffer, 1, tile_rows};
  }
};

}  // namespace openmp::gemm_core
