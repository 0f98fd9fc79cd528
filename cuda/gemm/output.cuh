// The epilogue of the GEMM core. A finished tile passes through shared memory, so that a short loop
// writes whole rows of it, whatever the engine and however C is aligned.
//
// An output takes a large tile whole, with `prefetch` and `store`. A mosaic stores its cells
// itself, and asks only for their `value`.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/gemm/schedule.cuh"
#include "cuda/progress.cuh"

namespace cuda::gemm_core {

/// Its rows are padded against bank conflicts: for the engine's writes, or less if its columns are
/// read as well.
template <class Engine, bool IsMirrored> struct FinishedTile {
  using T = typename Engine::Element;
  static constexpr int rows = Engine::rows, cols = Engine::cols, warps = Engine::threads / 32;

  T at[rows][cols + (IsMirrored ? Engine::run : Engine::row_padding)];

  __device__ void take(const Engine& engine) {
#pragma unroll
    for (int index = 0; index < Engine::runs; index++)
      pack_at<Engine::run>(&at[Engine::row_of(index)][Engine::col_of(index)]) = engine.sums[index];
  }
};

template <class Tile, class T>
__device__ void store_part(const Tile& tile, const Piece& piece, int rows, int cols, T* parts) {
  T* const corner = parts + ((piece.own_slot * rows + piece.row) * cols + piece.col);
#pragma unroll 4
  for (int row = threadIdx.x / 32; row < min(Tile::rows, rows - piece.row); row += Tile::warps)
#pragma unroll
    for (int first = 0; first < Tile::cols; first += 32)
      if (const int col = first + lane(); col < cols - piece.col)
        corner[row * cols + col] = tile.at[row][col];
}

/// C ← α · sums + βC
template <class T> struct ScaledOutput {
  T alpha, beta;  // with β = 0, C is not read
  polybench::Matrix<T> C;
  bool lower_only = false;  // leaves all above the diagonal alone

  static constexpr bool mirrors = false;

  __host__ __device__ bool reads_c() const { return beta != 0; }
  __device__ T value(int /*i*/, int /*j*/, T sum, T earlier) const {
    return alpha * sum + beta * earlier;
  }

  /// Brings the tile of C into L2 while its sums are formed.
  template <class Engine> __device__ void prefetch(const Piece& piece) const {
    constexpr int line = 128 / sizeof(T), across = Engine::cols / line;
    if (beta == 0 || piece.own_slot != piece.first_slot) return;
#pragma unroll 1
    for (int index = threadIdx.x; index < Engine::rows * across; index += Engine::threads) {
      const Index i = Index{piece.row} + index / across;
      const Index j = Index{piece.col} + index % across * line;
      if (i < C.rows() && j < C.cols()) prefetch_to_l2(C[i] + j);
    }
  }

  template <class Tile> __device__ void store(const Tile& tile, const Piece& piece) const {
    // A warp takes several rows at a time, and loads them all before it waits for any.
    constexpr int across = Tile::cols / 32, batch = 8;
    static_assert(Tile::cols % 32 == 0 && Tile::rows % (batch * Tile::warps) == 0);
    const int rows = C.rows() - piece.row, cols = C.cols() - piece.col - lane();
    const int diagonal = lower_only ? piece.row - piece.col - lane() + 1 : Tile::cols;
#pragma unroll 1
    for (int first = threadIdx.x / 32 * batch; first < Tile::rows; first += batch * Tile::warps) {
      T* const corner = C[Index{piece.row} + first] + piece.col + lane();
      const auto inside = [&](int row, int col) {
        return col < (first + row < rows ? min(cols, diagonal + first + row) : 0);
      };
      T old[batch][across] = {};
      if (beta != 0) {
#pragma unroll
        for (int row = 0; row < batch; row++)
#pragma unroll
          for (int col = 0; col < Tile::cols; col += 32)
            if (inside(row, col)) old[row][col / 32] = corner[row * C.stride() + col];
      }
#pragma unroll
      for (int row = 0; row < batch; row++)
#pragma unroll
        for (int col = 0; col < Tile::cols; col += 32) {
          const T value = alpha * tile.at[first + row][col + lane()] + beta * old[row][col / 32];
          if (inside(row, col)) corner[row * C.stride() + col] = value;
        }
    }
  }
};

/// C ← sums, where C is also the operand A. The tiles of a row are formed side by side, and none is
/// stored until all of them have read their operands.
template <class T> struct InPlaceOutput : ScaledOutput<T> {
  unsigned* finished;  // zeros, one for each 32 rows; or null if C is not A after all

  template <class Tile> __device__ void store(const Tile& tile, const Piece& piece) const {
    if (finished != nullptr && threadIdx.x == 0) {
      arrive(finished + piece.row / Tile::rows);
      await(finished + piece.row / Tile::rows, (this->C.cols() + Tile::cols - 1) / Tile::cols);
    }
    __syncthreads();
    ScaledOutput<T>::store(tile, piece);
  }
};

/// C[i][j] ← C[j][i] ← rule(i, j, sum), from the sums of the lower triangle alone.
template <class T, class Rule> struct MirroredOutput {
  static constexpr bool lower_only = true, mirrors = true;

  polybench::Matrix<T> C;
  Rule rule;

  __host__ __device__ bool reads_c() const { return false; }
  __device__ T value(int i, int j, T sum, T /*earlier*/) const { return rule(i, j, sum); }

  template <class Engine> __device__ void prefetch(const Piece& /*piece*/) const {}

  template <class Tile> __device__ void store(Tile& tile, const Piece& piece) const {
    const int size = C.rows(), warp = threadIdx.x / 32;
#pragma unroll 4
    for (int turn = 0; turn < Tile::rows / Tile::warps; turn++)
#pragma unroll
      for (int first = 0; first < Tile::cols; first += 32) {
        const int row = turn * Tile::warps + warp, i = piece.row + row;
        const int col = first + lane(), j = piece.col + col;
        const T value = rule(min(i, size - 1), min(j, size - 1), tile.at[row][col]);
        tile.at[row][col] = value;
        if (i < size && j <= i) C[i][j] = value;
      }
    __syncthreads();
#pragma unroll 4
    for (int turn = 0; turn < Tile::cols / Tile::warps; turn++)
#pragma unroll
      for (int first = 0; first < Tile::rows; first += 32) {
        const int row = first + lane(), i = piece.row + row;
        const int col = turn * Tile::warps + warp, j = piece.col + col;
        if (row < Tile::rows && i < size && j < i) C[j][i] = tile.at[row][col];
      }
  }
};

}  // namespace cuda::gemm_core
