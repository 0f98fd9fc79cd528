// 3 × 3 convolutions over one plane or three, which memory limits. Several rows are computed at
// once so that they share their loads. A large result is written past the cache, which saves
// reading the lines that it replaces: a third of the traffic.
#pragma once

#include <algorithm>
#include <cstdint>

#include "openmp/simd.hpp"
#include "openmp/variant.hpp"

namespace openmp {

/// Copies `count` elements. On x86, whole cache lines go straight to memory.
template <class T> void copy_past_cache(const T* from, Index count, T* to) {
  Index done = 0;
#ifdef __SSE2__
  constexpr Index line = 64 / sizeof(T), piece = sizeof(__m128i) / sizeof(T);
  for (; done < count && reinterpret_cast<std::uintptr_t>(to + done) % 64 != 0; done++)
    to[done] = from[done];
  for (; done + line <= count; done += line)
    for (Index at = done; at < done + line; at += piece)
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
#endif
  std::copy(from + done, from + count, to + done);
}

/// Makes this thread's `copy_past_cache` visible to the others.
inline void finish_copies() {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

/// Whether to write a result of this size past the cache.
inline bool is_past_cache(Context& cpu, Index bytes) {
  const int asked = cpu.knob("past_cache", {-1, 0, 1});
  return asked < 0 ? bytes > cpu.threads() * cache_bytes(2) : asked == 1;
}

template <class T, int Planes> struct Convolution {
  static constexpr int rows_at_once = 4;
  const T* weights;
  /// Elements to the next row and to the next plane.
  Index stride, plane_size;
  bool past_cache;

  /// Computes `rows` × `cols` cells. `from` is the cell of the input that lies where `to` does.
  void compute(const T* from, T* to, Index rows, Index cols) const {
    // The rows after a small plane's are another thread's, which a prefetch would take from it.
    const bool goes_on = past_cache || Planes > 1;
    Index i = 0;
    if (cols >= lanes<T>) {
      for (; i + rows_at_once <= rows; i += rows_at_once)
        compute_rows<rows_at_once>(from + i * stride, to + i * stride, cols,
                                   goes_on || i + 2 * rows_at_once <= rows);
      for (; i < rows; i++)
        compute_rows<1>(from + i * stride, to + i * stride, cols, goes_on);
    }
    for (; i < rows; i++)
      for (Index at = i * stride; at < i * stride + cols; at++) {
        T sum = 0;
        for (int w = 0; w < 9 * Planes; w++)
          sum += weights[w] * from[at + offset(w / 9, w / 3 % 3, w % 3)];
        to[at] = sum;
      }
  }

 private:
  Index offset(int plane, int row, int col) const {
    return (plane - Planes / 2) * plane_size + (row - 1) * stride + col - 1;
  }

  template <int Rows> void compute_rows(const T* from, T* to, Index cols, bool more_follow) const {
    if (!past_cache) return compute_vectors<Rows>(from, to, stride, cols, more_follow);
    constexpr Index room = 4096 / sizeof(T);
    alignas(64) T buffer[Rows][room + lanes<T>];
    for (Index done = 0, count = 0; done < cols; done += count) {
      count = cols - done < room + lanes<T> ? cols - done : room;
      compute_vectors<Rows>(from + done, buffer[0], room + lanes<T>, count, more_follow);
      for (int r = 0; r < Rows; r++)
        copy_past_cache(buffer[r], count, to + r * stride + done);
    }
  }

  template <int Rows>
  void compute_vectors(const T* from, T* to, Index to_stride, Index cols, bool more_follow) const {
    for (Index next = 0; next < cols; next += lanes<T>) {
      const Index j = std::min(next, cols - lanes<T>);  // the last vector overlaps the one before
      Simd<T> sums[Rows] = {};
#pragma GCC unroll 9
      for (int column = 0; column < 3 * Planes; column++) {
        const int plane = column / 3, col = column % 3;
        Simd<T> cells[Rows + 2];
#pragma GCC unroll 6
        for (int r = 0; r < Rows + 2; r++)
          cells[r] = load(from + j + offset(plane, r, col));
#pragma GCC unroll 12
        for (int term = 0; term < 3 * Rows; term++)
          sums[term % Rows] +=
              weights[9 * plane + term / Rows * 3 + col] * cells[term % Rows + term / Rows];
      }
#pragma GCC unroll 4
      for (int r = 0; r < Rows; r++) {
        store(to + r * to_stride + j, sums[r]);
        if (!more_follow) continue;
        // The hardware loses track of so many short streams, so the next group is asked for here.
        __builtin_prefetch(from + j + offset(Planes - 1, Rows + 2 + r, 1), 0, 2);
        if (!past_cache) __builtin_prefetch(to + (Rows + r) * stride + j, 0, 2);
      }
    }
  }
};

}  // namespace openmp
