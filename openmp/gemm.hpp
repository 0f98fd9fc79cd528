// The GEMM core that the dense kernels share. Arithmetic is the limit, if the operands keep up. So
// a slab of A and of B is packed into the order in which it is read; a block of B then stays in L2,
// a thin panel of A in L1, and a tile of C in the vector registers.
#pragma once

#include <algorithm>
#include <cmath>

#include "harness/api/operand.hpp"
#include "openmp/simd.hpp"
#include "openmp/variant.hpp"

namespace openmp {

using polybench::Operand;

namespace gemm_core {

// The sums, one row of B and one element of A fill the registers.
inline constexpr int tile_rows = vector_registers == 32 ? 8 : 6;
inline constexpr int tile_vectors = vector_registers == 32 ? 3 : 2;
template <class T> inline constexpr Index tile_cols = tile_vectors * lanes<T>;

/// Copies `Width` rows of A, or columns of B, so that each step in k reads on where the last ended.
/// What lies past the matrix becomes 0.
template <Index Width, class T>
void pack(T* __restrict panel, Matrix<const T> stored, bool along_k, Index first, Index first_k,
          Index depth) {
  const Index width = std::min(Width, (along_k ? stored.rows() : stored.cols()) - first);
  const T* from = along_k ? stored[first] + first_k : stored[first_k] + first;
  const Index stride = stored.stride();
  if (width < Width) {
    for (Index k = 0; k < depth; k++)
      for (Index w = 0; w < Width; w++)
        panel[k * Width + w] = w >= width ? 0
                               : along_k  ? from[w * stride + k]
                                          : from[k * stride + w];
  } else if (along_k) {
    for (Index k = 0; k < depth; k++)
#pragma GCC unroll 48
      for (Index w = 0; w < Width; w++)
        panel[k * Width + w] = from[w * stride + k];
  } else {
    for (Index k = 0; k < depth; k++) {
      // The hardware does not prefetch across rows.
      for (Index w = 0; w < Width + 64 / Index{sizeof(T)}; w += 64 / sizeof(T))
        __builtin_prefetch(from + std::min(k + 16, depth - 1) * stride + w);
#pragma omp simd
      for (Index w = 0; w < Width; w++)
        panel[k * Width + w] = from[k * stride + w];
    }
  }
}

/// One whole tile: C ← α · (panel a)(panel b) + βC. With β = 0, C is not read.
template <class T>
[[gnu::noinline]] void multiply_tile(Index depth, const T* a, const T* b, T alpha, T beta, T* c,
                                     Index stride, const T* wanted_soon) {
  Simd<T> sums[tile_rows][tile_vectors];
#pragma GCC unroll 8
  for (int i = 0; i < tile_rows; i++) {
    __builtin_prefetch(c + i * stride + tile_cols<T> - 1, 1, 2);
#pragma GCC unroll 3
    for (int v = 0; v < tile_vectors; v++) {
      __builtin_prefetch(c + i * stride + v * lanes<T>, 1, 2);
      sums[i][v] = 0;
    }
  }
#pragma GCC unroll 4
  for (Index k = 0; k < depth; k++, a += tile_rows, b += tile_cols<T>) {
    __builtin_prefetch(wanted_soon + k, 0, 2);
    Simd<T> row[tile_vectors];
#pragma GCC unroll 3
    for (int v = 0; v < tile_vectors; v++) {
      if (v * sizeof(Simd<T>) % 64 == 0) __builtin_prefetch(b + 12 * tile_cols<T> + v * lanes<T>);
      row[v] = load(b + v * lanes<T>);
    }
#pragma GCC unroll 8
    for (int i = 0; i < tile_rows; i++)
#pragma GCC unroll 3
      for (int v = 0; v < tile_vectors; v++)
        sums[i][v] += a[i] * row[v];
  }
#pragma GCC unroll 8
  for (int i = 0; i < tile_rows; i++)
#pragma GCC unroll 3
    for (int v = 0; v < tile_vectors; v++) {
      T* at = c + i * stride + v * lanes<T>;
      store(at, beta == 0 ? alpha * sums[i][v] : alpha * sums[i][v] + beta * load(at));
    }
}

/// A strip of at most `tile_rows` rows of C, from one panel of A and a block of panels of B.
template <class T>
void multiply_strip(Index depth, const T* a, const T* b, T alpha, T beta, Matrix<T> strip) {
  constexpr Index cols = tile_cols<T>;
  for (Index j = 0; j < strip.cols(); j += cols, b += cols * depth) {
    // Each tile prefetches a part of the next strip's panel of A.
    const T* wanted_soon = a + (tile_rows + j / cols % tile_rows) * depth;
    if (strip.rows() == tile_rows && j + cols <= strip.cols()) {
      multiply_tile(depth, a, b, alpha, beta, strip[0] + j, strip.stride(), wanted_soon);
      continue;
    }
    T whole[tile_rows][cols];
    multiply_tile<T>(depth, a, b, alpha, 0, whole[0], cols, wanted_soon);
    for (Index i = 0; i < strip.rows(); i++)
      for (Index w = 0; w < std::min(cols, strip.cols() - j); w++)
        strip[i][j + w] = beta == 0 ? whole[i][w] : whole[i][w] + beta * strip[i][j + w];
  }
}

}  // namespace gemm_core

/// C ← αAB + βC. With β = 0, C is not read.
template <class T>
void gemm(Context& cpu, T alpha, Operand<T> A, Operand<T> B, T beta, Matrix<T> C) {
  using namespace gemm_core;
  constexpr Index cols = tile_cols<T>;
  const Index m = C.rows(), n = C.cols(), k = A.cols();
  const Index a_panels = ceil_div(m, tile_rows), b_panels = ceil_div(n, cols);
  const bool parallel = 2.0 * m * n * k > 4e5;

  // A panel of A takes half of L1, and a block of B half of L2. Narrower blocks give each thread a
  // squarer part of C, which needs less of the operands.
  const Index deepest = std::min<Index>(cache_bytes(1) / 2 / (tile_rows * sizeof(T)),
                                        cpu.knob("depth", {384, 256, 192}));
  const Index slabs = ceil_div(k, deepest), slab_depth = ceil_div(k, slabs);
  const Index fitting = std::max<Index>(cache_bytes(2) / 2 / (slab_depth * cols * sizeof(T)), 1);
  const auto squarest = static_cast<Index>(std::sqrt(1.0 * (parallel ? cpu.threads() : 1) * n / m));
  const Index blocks = std::min(std::max(ceil_div(b_panels, fitting), squarest), b_panels);

  // With two buffers, a thread can pack the next slab while others still use this one.
  const Index b_size = b_panels * cols * slab_depth;
  const auto buffers = cpu.scratch<T>(std::min<Index>(slabs, 2),
                                      round_up(b_size + a_panels * tile_rows * slab_depth, 64));

#pragma omp parallel if (parallel)
  for (Index first_k = 0; first_k < k; first_k += slab_depth) {
    const Index depth = std::min(slab_depth, k - first_k);
    T* const packed_b = buffers[first_k / slab_depth % 2];
    T* const packed_a = packed_b + b_size;
#pragma omp for schedule(static) nowait
    for (Index panel = 0; panel < b_panels; panel++)
      pack<cols>(packed_b + panel * cols * depth, B.stored, B.is_transposed, panel * cols, first_k,
                 depth);
#pragma omp for schedule(static)
    for (Index panel = 0; panel < a_panels; panel++)
      pack<tile_rows>(packed_a + panel * tile_rows * depth, A.stored, !A.is_transposed,
                      panel * tile_rows, first_k, depth);

#pragma omp for collapse(2) schedule(static) nowait
    for (Index block = 0; block < blocks; block++)
      for (Index panel = 0; panel < a_panels; panel++) {
        const Index i = panel * tile_rows, j = b_panels * block / blocks * cols;
        const Index end = std::min(b_panels * (block + 1) / blocks * cols, n);
        multiply_strip(depth, packed_a + i * depth, packed_b + j * depth, alpha,
                       first_k == 0 ? beta : 1,
                       C.block(i, j, std::min<Index>(tile_rows, m - i), end - j));
      }
  }
}

}  // namespace openmp
