// Writing a large result past the cache, which saves reading the lines that it replaces: a third of
// the traffic of a kernel that reads one array and writes another.
#pragma once

#include <algorithm>
#include <cstdint>

#include "openmp/simd.hpp"
#include "openmp/variant.hpp"

namespace openmp {

template <class T> inline constexpr Index line_cells = 64 / sizeof(T);

template <class T> Index cells_to_next_line(const T* address) {
  return -reinterpret_cast<std::uintptr_t>(address) % 64 / sizeof(T);
}

/// `to` starts a cache line. On x86 it goes straight to memory.
template <class T> void copy_line_past_cache(const T* from, T* to) {
#ifdef __SSE2__
  for (int piece = 0; piece < 4; piece++)
    _mm_stream_si128(reinterpret_cast<__m128i*>(to) + piece,
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(from) + piece));
#else
  std::copy_n(from, line_cells<T>, to);
#endif
}

template <class T> void copy_past_cache(const T* from, Index count, T* to) {
  Index done = std::min(cells_to_next_line(to), count);
  std::copy_n(from, done, to);
  for (; done + line_cells<T> <= count; done += line_cells<T>)
    copy_line_past_cache(from + done, to + done);
  std::copy(from + done, from + count, to + done);
}

/// Makes this thread's copies past the cache visible to the others.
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

}  // namespace openmp
