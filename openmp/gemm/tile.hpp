// The micro-kernel: a tile of C stays in the vector registers while a strip of A and a panel of B
// stream past it.
#pragma once

#include <numeric>

#include "openmp/gemm/lookahead.hpp"

namespace openmp::gemm_core {

// The sums, one row of B and one element of A fill the registers.
inline constexpr Index tile_rows = vector_registers == 32 ? 8 : 6;
inline constexpr int tile_vectors = vector_registers == 32 ? 3 : 2;
template <class T> inline constexpr Index tile_cols = tile_vectors * lanes<T>;

/// The side of the smallest square that whole tiles cover.
template <class T> inline constexpr Index tile_square = std::lcm(tile_rows, tile_cols<T>);

/// The micro-kernel takes this many steps in k for each line of the lookahead.
inline constexpr int steps_per_prefetch = vector_registers == 32 ? 2 : 4;
/// With 16 registers, unrolling makes g++ keep one of the sums in memory.
inline constexpr int steps_unrolled = vector_registers == 32 ? 2 : 1;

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
};

/// The scalars of C ← αAB + βC. With β = 0, C is not read.
template <class T> struct Scaling {
  T alpha, beta;
};

/// A whole tile of C that is `Vectors` wide.
template <int Vectors, class T>
[[gnu::noinline]] void multiply_tile(Index depth, Strip<T> a, const T* b, Scaling<T> scaling, T* c,
                                     Index stride, Lookahead::Cursor& lookahead) {
  constexpr Index half = tile_rows / 2, steps_ahead = 12;
  Simd<T> sums[tile_rows][Vectors];
#pragma GCC unroll 8
  for (auto& row : sums)
#pragma GCC unroll 3
    for (auto& sum : row)
      sum = 0;

  // Two pointers share their offsets, which spares general registers.
  const T *upper = a.data, *lower = a.data + half * a.row_step;
  const auto step = [&]() __attribute__((always_inline)) {
    Simd<T> row[Vectors];
#pragma GCC unroll 3
    for (int v = 0; v < Vectors; v++) {
      if (v * sizeof(Simd<T>) % line_bytes == 0)
        __builtin_prefetch(b + steps_ahead * tile_cols<T> + v * lanes<T>);
      row[v] = load(b + v * lanes<T>);
    }
#pragma GCC unroll 8
    for (int i = 0; i < tile_rows; i++) {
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
  };

  Lookahead::Cursor cursor = lookahead;
  for (; depth >= steps_per_prefetch; depth -= steps_per_prefetch) {
    cursor.prefetch();
#pragma GCC unroll steps_unrolled
    for (int k = 0; k < steps_per_prefetch; k++)
      step();
  }
  lookahead.position = cursor.position;
#pragma GCC unroll 1
  for (; depth > 0; depth--)
    step();

#pragma GCC unroll 8
  for (int i = 0; i < tile_rows; i++, c += stride)
#pragma GCC unroll 3
    for (int v = 0; v < Vectors; v++) {
      Simd<T> result = scaling.alpha * sums[i][v];
      if (scaling.beta != 0) result += scaling.beta * load(c + v * lanes<T>);
      store(c + v * lanes<T>, result);
    }
}

/// Up to `tile_rows` rows of C. The first of them is written up to column `first_width`, and each
/// later one a column further, as far as C goes.
template <class T>
[[gnu::noinline]] void multiply_strip(Index depth, Strip<T> a, Panels<T> b, Scaling<T> scaling,
                                      Matrix<T> C, Index first_width, Lookahead& lookahead) {
  constexpr Index cols = tile_cols<T>;
  const Index end = std::min(C.cols(), first_width + C.rows() - 1);
  auto cursor =
      lookahead.spread_over(polybench::ceil_div(end, cols) * (depth / steps_per_prefetch));
  for (Index j = 0; j < end; j += cols, b.data += b.stride) {
    const Index vectors = polybench::ceil_div(std::min(cols, end - j), lanes<T>);
    const auto multiply = vectors == 1   ? multiply_tile<1, T>
                          : vectors == 2 ? multiply_tile<2, T>
                                         : multiply_tile<tile_vectors, T>;
    if (C.rows() == tile_rows && j + vectors * lanes<T> <= std::min(end, first_width)) {
      multiply(depth, a, b.data, scaling, C[0] + j, C.stride(), cursor);
      continue;
    }
    alignas(line_bytes) T whole[tile_rows][cols];
    multiply(depth, a, b.data, {scaling.alpha, 0}, whole[0], cols, cursor);
    for (Index i = 0; i < C.rows(); i++) {
      const Index width = std::min(cols, std::min(end, first_width + i) - j);
      T* row = C[i] + j;
      for (Index w = 0; w < width; w++)
        row[w] = scaling.beta == 0 ? whole[i][w] : whole[i][w] + scaling.beta * row[w];
    }
  }
}

}  // namespace openmp::gemm_core
