// The micro-kernel: a tile of C stays in the vector registers while a strip of A and a panel of B
// stream past it.
#pragma once

#include <numeric>

#include "openmp/gemm/lookahead.hpp"
#include "openmp/gemm/target.hpp"

namespace openmp::gemm_core {

// The sums, one row of B and one element of A fill the registers.
inline constexpr Index tile_rows = vector_registers == 32 ? 8 : 6;
inline constexpr int tile_vectors = vector_registers == 32 ? 3 : 2;
template <class T> inline constexpr Index tile_cols = tile_vectors * lanes<T>;

/// The side of the smallest square that whole tiles cover.
template <class T> inline constexpr Index tile_square = std::lcm(tile_rows, tile_cols<T>);

/// A block of B with so few panels is narrow: its rows are too short to be streams of their own.
inline constexpr Index narrow_panels = 1536 / (tile_vectors * sizeof(Simd<double>));

/// The micro-kernel takes this many steps in k for each line of the lookahead.
inline constexpr int steps_per_prefetch = vector_registers == 32 ? 1 : 4;

/// `tile_rows` rows of A. Its elements are read one at a time, so any layout will do.
template <class T> struct Strip {
  const T* data;
  Index row_step, k_step;
};

/// Packed B: panels of `tile_cols` columns, each a row-major matrix of its own.
template <class T> struct Panels {
  T* data;
  Index stride;  // from one panel to the next

  /// The panels from row k and column j on, where j starts a panel.
  Panels from(Index k, Index j) const {
    return {data + j / tile_cols<T> * stride + k * tile_cols<T>, stride};
  }
  /// The memory of the first `depth` rows and `cols` columns, with a row for each panel.
  Matrix<const T> memory(Index depth, Index cols) const {
    return {data, polybench::ceil_div(cols, tile_cols<T>), depth * tile_cols<T>, stride};
  }
};

/// B where it lies. The first strip that meets it packs it on the way, at almost no cost.
template <class T> struct Unpacked {
  const T* data = nullptr;
  Index stride = 0;
};

/// A tile of `Rows` by `Vectors`. With `Packs`, the panel `b` is filled from `source`.
template <class T, int Rows = tile_rows, int Vectors = tile_vectors, bool Packs = false>
[[gnu::noinline]] void multiply_tile(Index depth, Strip<T> a, T* b, Scaling<T> scaling,
                                     const Target<T>& c, Lookahead::Cursor& lookahead,
                                     Unpacked<T> source = {}) {
  constexpr Index half = tile_rows / 2, steps_ahead = 12;
  Simd<T> sums[Rows][Vectors];
#pragma GCC unroll 8
  for (auto& row : sums)
#pragma GCC unroll 3
    for (auto& sum : row)
      sum = 0;

  // Two pointers share their offsets, which spares general registers.
  const T *upper = a.data, *lower = a.data + half * a.row_step;
  // A shallow panel is soon done, so the next one is fetched instead of this one's later rows.
  const Index source_ahead = depth <= 64 ? tile_cols<T> : steps_ahead / 2 * source.stride;
  const auto step = [&]() __attribute__((always_inline)) {
    Simd<T> row[Vectors];
#pragma GCC unroll 3
    for (int v = 0; v < Vectors; v++) {
      const bool starts_line = v * sizeof(Simd<T>) % line_bytes == 0;
      if (starts_line) __builtin_prefetch(b + steps_ahead * tile_cols<T> + v * lanes<T>);
      if constexpr (Packs) {
        if (starts_line) __builtin_prefetch(source.data + source_ahead + (v + 1) * lanes<T> - 1);
        row[v] = load(source.data + v * lanes<T>);
        store(b + v * lanes<T>, row[v]);
      } else {
        row[v] = load(b + v * lanes<T>);
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < Rows; i++) {
      // Named, because g++'s UBSan miscompiles a subscript of a conditional expression.
      const T* rows = i < half ? upper : lower;
      const Simd<T> element = rows[i % half * a.row_step];
#pragma GCC unroll 3
      for (int v = 0; v < Vectors; v++)
        sums[i][v] += element * row[v];
    }
    upper += a.k_step;
    lower += a.k_step;
    b += tile_cols<T>;
    if constexpr (Packs) source.data += source.stride;
  };

  Lookahead::Cursor cursor = lookahead;
  for (; depth >= steps_per_prefetch; depth -= steps_per_prefetch) {
    cursor.prefetch();
    // Unrolling makes g++ keep one of the sums in memory.
#pragma GCC unroll 1
    for (int k = 0; k < steps_per_prefetch; k++)
      step();
  }
  lookahead.position = cursor.position;
#pragma GCC unroll 1
  for (; depth > 0; depth--)
    step();

  c.update(sums, scaling);
}

/// The whole tile that starts at `data`.
template <class T> Target<T> whole_tile(T* data, Index stride) {
  return {data, stride, tile_rows, tile_cols<T>};
}

/// The narrowest micro-kernel that covers so many columns.
template <class T, int Rows> auto tile_for(Index cols) {
  return cols <= lanes<T>       ? multiply_tile<T, Rows, 1>
         : cols <= 2 * lanes<T> ? multiply_tile<T, Rows, 2>
                                : multiply_tile<T, Rows>;
}

/// Up to `tile_rows` rows of C. The first of them is written up to column `first_width`, and each
/// later one a column further, as far as C goes. Any `source` is packed into the whole panels.
template <class T>
[[gnu::noinline]] void multiply_strip(Index depth, Strip<T> a, Panels<T> b, Unpacked<T> source,
                                      Scaling<T> scaling, Matrix<T> C, Index first_width,
                                      Lookahead& lookahead) {
  constexpr Index cols = tile_cols<T>;
  const Index end = std::min(C.cols(), first_width + C.rows() - 1);
  const Index tiles = polybench::ceil_div(end, cols), calls = tiles * (depth / steps_per_prefetch);
  // The hardware follows longer rows by itself.
  auto surplus = tiles <= narrow_panels ? lookahead.beyond(calls, tiles) : Lookahead::Surplus();
  auto cursor = lookahead.spread_over(calls);
  for (Index j = 0; j < end; j += cols, b.data += b.stride) {
    surplus.prefetch_burst();
    const Target<T> c{C[0] + j, C.stride(), C.rows(), std::min(cols, end - j), first_width - j};
    if (source.data && c.cols == cols)
      multiply_tile<T, tile_rows, tile_vectors, true>(depth, a, b.data, scaling, c, cursor,
                                                      {source.data + j, source.stride});
    else if (c.rows <= tile_rows / 2)
      tile_for<T, tile_rows / 2>(c.cols)(depth, a, b.data, scaling, c, cursor, {});
    else
      tile_for<T, tile_rows>(c.cols)(depth, a, b.data, scaling, c, cursor, {});
  }
}

}  // namespace openmp::gemm_core
