// Prefetching for the GEMM core. The hardware cannot guess where the next piece of a matrix starts,
// and a burst of prefetches stalls the core as a burst of loads would. So the lines that are needed
// next go on a list, which the micro-kernel works off at an even pace between its multiplications.
#pragma once

#include <algorithm>

#include "openmp/simd.hpp"

namespace openmp::gemm_core {

using polybench::Matrix;

inline constexpr Index line_bytes = 64;

/// One of several equal pieces: a band of rows, or of columns where the rows are too few.
template <class T> Matrix<T> piece_of(Matrix<T> whole, Index piece, Index pieces) {
  const bool by_rows = whole.rows() >= pieces;
  const Index length = by_rows ? whole.rows() : whole.cols();
  const Index first = length * piece / pieces, count = length * (piece + 1) / pieces - first;
  return by_rows ? whole.block(first, 0, count, whole.cols())
                 : whole.block(0, first, whole.rows(), count);
}

class Lookahead {
 public:
  /// A place in the list that moves by a fraction of a line at a time.
  struct Cursor {
    static constexpr int fraction_bits = 16;
    const char* const* lines;
    Index position, pace;

    void prefetch() {
      __builtin_prefetch(lines[position >> fraction_bits], 0, 2);
      position += pace;
    }
  };

  /// Lists the lines of `piece`, or as many as there is room for.
  template <class T> void add(Matrix<T> piece) {
    const Index row_bytes = piece.cols() * Index{sizeof(T)};
    Index count = count_;
    for (Index i = 0; i < piece.rows() && row_bytes > 0; i++) {
      const char* row = reinterpret_cast<const char*>(piece[i]);
      const Index skew = reinterpret_cast<std::uintptr_t>(row) % line_bytes;
      const Index end = std::min(row_bytes, (capacity - count) * line_bytes - skew);
      if (end <= 0) break;
      lines_[count++] = row;
#pragma GCC unroll 1
      for (Index at = line_bytes - skew; at < end; at += line_bytes)
        lines_[count++] = row + at;
    }
    count_ = count;
  }

  /// Empties the list into a cursor that covers it in `calls` prefetches, if that many suffice.
  Cursor spread_over(Index calls) {
    if (count_ == 0) lines_[0] = reinterpret_cast<const char*>(this);
    const Index covered = std::min(count_, calls);
    count_ = 0;
    return {lines_, 0, (covered << Cursor::fraction_bits) / std::max<Index>(calls, 1)};
  }

 private:
  static constexpr Index capacity = 2048;
  Index count_ = 0;
  const char* lines_[capacity];
};

}  // namespace openmp::gemm_core
