// One step's slice of an operand in shared memory: `Width` rows of A or columns of B, `Depth` deep
// in k.
#pragma once

#include <cstdint>

#include "cuda/async_copy.cuh"
#include "harness/api/view.hpp"

namespace cuda::gemm_core {

using polybench::Index;
using polybench::Matrix;

/// `StoredAlongK` and `SharedAlongK` say whether k is the contiguous index in global and in shared
/// memory. Where they differ, the copy transposes.
template <class T, int Width, int Depth, int Threads, bool StoredAlongK, bool SharedAlongK>
struct Panel {
  // Four more elements a line spread both the copies and the reads over all banks.
  static constexpr int stride = (SharedAlongK ? Depth : Width) + 4;
  static constexpr int size = stride * (SharedAlongK ? Width : Depth);

  __device__ static constexpr int offset(int w, int k) {
    return SharedAlongK ? w * stride + k : k * stride + w;
  }

  /// Starts to copy the slice at (w, k), with zeros for what lies outside the matrix.
  __device__ static void fetch(T* shared, const Matrix<const T>& stored, int w, int k) {
    const int row = StoredAlongK ? w : k, col = StoredAlongK ? k : w;
    const int rows_left = static_cast<int>(stored.rows()) - row;
    const int cols_left = static_cast<int>(stored.cols()) - col;
    const T* corner = stored[row] + col;
    const bool whole = rows_left >= rows && cols_left >= cols;
    if constexpr (StoredAlongK == SharedAlongK) {
      constexpr int widest = 16 / sizeof(T);
      if ((reinterpret_cast<std::uintptr_t>(stored.data()) | stored.stride() * sizeof(T)) % 16 == 0)
        return whole ? copy<widest, false>(shared, corner, stored.stride(), rows, cols)
                     : copy<widest, true>(shared, corner, stored.stride(), rows_left, cols_left);
    }
    return whole ? copy<1, false>(shared, corner, stored.stride(), rows, cols)
                 : copy<1, true>(shared, corner, stored.stride(), rows_left, cols_left);
  }

 private:
  static constexpr int rows = StoredAlongK ? Width : Depth, cols = StoredAlongK ? Depth : Width;

  template <int Count, bool Ragged>
  __device__ static void copy(T* shared, const T* corner, Index stored_stride, int rows_left,
                              int cols_left) {
    constexpr int most_across = StoredAlongK == SharedAlongK ? 32 : 8;
    constexpr int across = cols / Count < most_across ? cols / Count : most_across;
    constexpr int down = Threads / across;
    static_assert(rows % down == 0 && cols % (across * Count) == 0);
    const int own_row = threadIdx.x / across, own_col = threadIdx.x % across * Count;
    const T* from = corner + own_row * stored_stride + own_col;
    shared += StoredAlongK ? offset(own_row, own_col) : offset(own_col, own_row);
#pragma unroll
    for (int row = 0; row < rows; row += down, from += down * stored_stride)
#pragma unroll
      for (int col = 0; col < cols; col += across * Count) {
        T* to = shared + (StoredAlongK ? offset(row, col) : offset(col, row));
        const int valid = !Ragged ? Count
                          : own_row + row < rows_left
                              ? max(0, min(cols_left - own_col - col, Count))
                              : 0;
        copy_async<Count>(to, valid > 0 ? from + col : corner, valid);
      }
  }
};

}  // namespace cuda::gemm_core
