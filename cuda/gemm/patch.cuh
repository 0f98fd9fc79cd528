// What one warp of a mosaic reads of an operand in one step: `Side` rows of A or columns of B, and
// 128 bytes of k. A place in it is (w, k).
#pragma once

#include <climits>

#include "cuda/gemm/mosaic_shape.cuh"
#include "cuda/gemm/panel.cuh"

namespace cuda::gemm_core {

/// A patch lies in shared memory as it does in its matrix. Of a triangular matrix, only the cells
/// with k > w exist.
template <class T, int Side, bool StoredAlongK, bool IsTriangular = false> struct Patch {
  static constexpr PatchShape shape{Side, sizeof(T), StoredAlongK};
  static constexpr int rows = shape.rows(), cols = shape.cols(), length = shape.length();
  static constexpr int bytes = shape.bytes();

  __device__ static int offset(int w, int k) {
    return StoredAlongK ? w * length + k : k * length + w;
  }

  /// One lane's share of the copies. The warps that read a patch share out its quarters. What lies
  /// outside the matrix becomes zero.
  class Copy {
   public:
    /// The first patch is at (w, k) of `stored`, and goes to the address `to` of a stage.
    __device__ Copy(const Matrix<const T>& stored, bool is_wide, int w, int k, unsigned to,
                    unsigned reader)
        : reader_(reader) {
      const unsigned cell = lane() * (is_wide ? 16 / sizeof(T) : 1);
      const int row = reader * quarter + cell / cols, col = cell % cols;
      const int own_w = w + (StoredAlongK ? row : col);
      const int w_left = (StoredAlongK ? stored.rows() : stored.cols()) - own_w;
      own_k_ = pinned(StoredAlongK ? col : row);
      w_left_ = pinned(StoredAlongK ? w_left : w_left > 0 ? INT_MAX : 0);
      to_diagonal_ = k + row - own_w;
      to_ = pinned<unsigned>(to + (row * length + col) * sizeof(T));
      from_ = StoredAlongK ? below(stored.data(), stored.stride(), own_w) + (k + col)
                           : below(stored.data(), stored.stride(), k + row) + own_w;
    }

    /// Starts the copies of a patch with `k_left` of k in the matrix, `shift` elements further on.
    __device__ void start(unsigned stage, bool is_wide, unsigned stride, int k_left, int readers,
                          Index shift) const {
      const int rows_left =
          StoredAlongK ? (own_k_ < k_left ? w_left_ : 0) : min(w_left_, k_left - own_k_);
      if (is_wide)
        copy<16 / sizeof(T)>(to_ + stage, from_ + shift, stride, rows_left, readers);
      else
        copy<1>(to_ + stage, from_ + shift, stride, rows_left, readers);
    }

    __device__ void advance(unsigned stride, unsigned k) {
      from_ = StoredAlongK ? from_ + k : below(from_, stride, k);
      to_diagonal_ += k;
    }

   private:
    static constexpr int quarter = rows / 4;

    __device__ static const T* below(const T* from, unsigned stride, unsigned count) {
      return from + std::uint64_t{stride} * count;
    }

    template <int Count>
    __device__ void copy(unsigned to, const T* from, unsigned stride, int rows_left,
                         int readers) const {
      int to_diagonal = to_diagonal_;
#pragma unroll 1
      for (int part = reader_; part < 4; part += readers) {
#pragma unroll
        for (int row = 0; row < quarter; row += 32 * Count / cols)
          copy_operand<Count, IsTriangular>(in_shared<T>(to) + row * length,
                                            below(from, stride, row), row < rows_left,
                                            to_diagonal + row);
        to_diagonal += readers * quarter;
        to += readers * (bytes / 4);
        from = below(from, stride, readers * quarter);
        rows_left -= readers * quarter;
      }
    }

    const T* from_;
    unsigned to_;
    int reader_, own_k_, w_left_, to_diagonal_;
  };
};

}  // namespace cuda::gemm_core
