// The arithmetic of the tile factorisations. A warp holds 16 rows of a tile, as pieces of 16 × 8,
// and has one operation: piece += left × transpose(block), with a block of 8 × 8 in shared memory.
// A piece can be the left factor of the next product without leaving the registers.
#pragma once

#include "cuda/tensor_core.cuh"

namespace cuda::factor {

constexpr int block_side = 8, block_cells = block_side * block_side;

/// A lane holds two neighbouring cells of every block.
__device__ inline int own_row() { return lane() / 4; }
__device__ inline int own_column() { return lane() % 4 * 2; }
__device__ inline int lane_holding(int row, int column) { return row * 4 + column / 2; }

/// Two blocks, one above the other.
template <class T> struct Piece {
  Pack<T, 2> half[2];

  __device__ Piece operator-() const {
    return {{{-half[0].at[0], -half[0].at[1]}, {-half[1].at[0], -half[1].at[1]}}};
  }
};

struct TensorEngine {
  using Real = double;
  struct Left {
    double at[4];
  };

  /// Rows keep their pairs in different orders, so that a lane a row meets no bank conflict either.
  __device__ static int offset(int row, int column) {
    return row * block_side + (column ^ (row & 6));
  }

  __device__ static Left left_from(const Piece<double>& piece) {
    return {{piece.half[0].at[0], piece.half[1].at[0], piece.half[0].at[1], piece.half[1].at[1]}};
  }

  __device__ static Left negated_left(const double* blocks) {
    const double* own = blocks + offset(own_row(), own_column());
    return left_from(-Piece<double>{{pack_at<2>(own), pack_at<2>(own + block_cells)}});
  }

  __device__ static void multiply_add(Piece<double>& sums, const Left& left, const double* block) {
    const Pack<double, 2> right = pack_at<2>(block + offset(own_row(), own_column()));
    multiply_16x8x8(sums.half[0], sums.half[1], left.at, right.at);
  }
};

/// For float, and for cards without FP64 tensor cores.
template <class T> struct FmaEngine {
  using Real = T;
  static constexpr int width = 16 / sizeof(T), packs = block_side / width;
  struct Left {
    Pack<T, width> row[2][packs];
  };

  /// 16 bytes of each row in turn, so that lanes that read different rows use different banks.
  __device__ static int offset(int row, int column) {
    return (column / width * block_side + row) * width + column % width;
  }

  __device__ static Left left_from(const Piece<T>& piece) {
    Left left;
#pragma unroll
    for (int half = 0; half < 2; half++)
#pragma unroll
      for (int k = 0; k < block_side; k++)
        left.row[half][k / width].at[k % width] =
            __shfl_sync(whole_warp, piece.half[half].at[k % 2], lane_holding(own_row(), k));
    return left;
  }

  __device__ static Left negated_left(const T* blocks) {
    Left left;
#pragma unroll
    for (int half = 0; half < 2; half++)
#pragma unroll
      for (int pack = 0; pack < packs; pack++) {
        const auto cells =
            pack_at<width>(blocks + half * block_cells + offset(own_row(), pack * width));
#pragma unroll
        for (int k = 0; k < width; k++)
          left.row[half][pack].at[k] = -cells.at[k];
      }
    return left;
  }

  __device__ static void multiply_add(Piece<T>& sums, const Left& left, const T* block) {
#pragma unroll
    for (int pack = 0; pack < packs; pack++)
#pragma unroll
      for (int cell = 0; cell < 2; cell++) {
        const auto right = pack_at<width>(block + offset(own_column() + cell, pack * width));
#pragma unroll
        for (int k = 0; k < width; k++) {
          sums.half[0].at[cell] += left.row[0][pack].at[k] * right.at[k];
          sums.half[1].at[cell] += left.row[1][pack].at[k] * right.at[k];
        }
      }
  }
};

template <class Engine, class T> __device__ void store_piece(T* blocks, const Piece<T>& piece) {
  T* own = blocks + Engine::offset(own_row(), own_column());
  pack_at<2>(own) = piece.half[0];
  pack_at<2>(own + block_cells) = piece.half[1];
}

template <class Engine, class T>
__device__ void load_row(T (&cells)[block_side], const T* block, int row) {
#pragma unroll
  for (int k = 0; k < block_side; k += 2) {
    const Pack<T, 2> pair = pack_at<2>(block + Engine::offset(row, k));
    cells[k] = pair.at[0];
    cells[k + 1] = pair.at[1];
  }
}

template <class Engine, class T>
__device__ void store_row(T* block, int row, const T (&cells)[block_side]) {
#pragma unroll
  for (int k = 0; k < block_side; k += 2)
    pack_at<2>(block + Engine::offset(row, k)) = {{cells[k], cells[k + 1]}};
}

template <class Engine, class T> __device__ void store_transposed(T* block, Pack<T, 2> cells) {
  block[Engine::offset(own_column(), own_row())] = cells.at[0];
  block[Engine::offset(own_column() + 1, own_row())] = cells.at[1];
}

/// left × transpose(block)
template <class Engine, class T>
__device__ Piece<T> product(const typename Engine::Left& left, const T* block) {
  Piece<T> sums{};
  Engine::multiply_add(sums, left, block);
  return sums;
}

}  // namespace cuda::factor
