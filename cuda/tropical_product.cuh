// Matrix products in which the sum is a minimum or a maximum and the product is a sum, on tiles of
// 32-bit integers. Hopper adds and compares in one instruction, at half the rate of an FMA, so a
// block of four warps nearly fills an SM. The operands are tiles that other blocks are still
// producing: each has a flag, and the product waits for it as late as it can.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/progress.cuh"

namespace cuda::tropical {

struct MinPlus {
  __device__ static int better(int best, int a, int b) { return __viaddmin_s32(a, b, best); }
};
struct MaxPlus {
  __device__ static int better(int best, int a, int b) { return __viaddmax_s32(a, b, best); }
};

constexpr int side = 64, threads = 128;

/// A tile in global memory. Whole, contiguous tiles make every access aligned, at any size.
struct alignas(16) Tile {
  int at[side][side];
};

/// The spare columns put neighbouring rows in different banks.
struct alignas(16) SharedTile {
  int at[side][side + 4];
};

struct Operands {
  SharedTile left, right;
};

/// A thread's share of a tile: four neighbouring cells in every eighth row.
struct Patch {
  static constexpr int rows = 8, cols = 4, row_step = side / rows, across = side / cols;
  using Row = Pack<int, cols>;

  Row cells[rows];

  __device__ static int row(int r) { return threadIdx.x / across + r * row_step; }
  __device__ static int col(int c) { return threadIdx.x % across * cols + c; }

  /// Calls `visit(cell, row in the tile, column in the tile)` on each cell.
  template <class Visit> __device__ void each(Visit visit) {
#pragma unroll
    for (int r = 0; r < rows; r++)
#pragma unroll
      for (int c = 0; c < cols; c++)
        visit(cells[r].at[c], row(r), col(c));
  }

  __device__ void load(const Tile& tile) {
#pragma unroll
    for (int r = 0; r < rows; r++) {
      const int4 four = __ldcg(reinterpret_cast<const int4*>(&tile.at[row(r)][col(0)]));
      cells[r] = {four.x, four.y, four.z, four.w};
    }
  }

  template <class AnyTile> __device__ void store(AnyTile& tile) const {
#pragma unroll
    for (int r = 0; r < rows; r++)
      pack_at<cols>(&tile.at[row(r)][col(0)]) = cells[r];
  }

  /// Improves row r with the sums of `left` and each of `right`.
  template <class Semiring> __device__ void relax(int r, int left, const Row& right) {
#pragma unroll
    for (int c = 0; c < cols; c++)
      cells[r].at[c] = Semiring::better(cells[r].at[c], left, right.at[c]);
  }

  template <class Semiring> __device__ void multiply(const Operands& operands) {
#pragma unroll 2
    for (int k = 0; k < side; k += cols) {
      Row left[rows];
#pragma unroll
      for (int r = 0; r < rows; r++)
        left[r] = pack_at<cols>(&operands.left.at[row(r)][k]);
#pragma unroll
      for (int next = 0; next < cols; next++) {
        const Row right = pack_at<cols>(&operands.right.at[k + next][col(0)]);
#pragma unroll
        for (int r = 0; r < rows; r++)
          relax<Semiring>(r, left[r].at[next], right);
      }
    }
  }
};

/// A square matrix of tiles, each with a flag that says how far it has come.
struct TiledMatrix {
  Tile* tiles;
  unsigned* flags;
  int across;

  __device__ Tile& tile(int i, int j) const { return tiles[Index{i} * across + j]; }
  __device__ unsigned* flag(int i, int j) const { return &flags[Index{i} * across + j]; }
};

/// The product of tiles (i, k) and (k, j), which may start once both flags have reached `stage`.
struct Term {
  int k;
  unsigned stage;
};

/// Improves the block's tile (i, j) with `term(0)` to `term(count − 1)`. The next operands travel
/// to registers during each product. A barrier must follow before `shared` is written again.
template <class Semiring, class TermOf>
__device__ void accumulate(Patch& best, Operands& shared, TiledMatrix matrix, int i, int j,
                           int count, TermOf term) {
  Patch left, right;
  int ready = 0;
  for (int next = 0; next <= count; next++) {
    if (next > 0) {
      __syncthreads();
      left.store(shared.left);
      right.store(shared.right);
      __syncthreads();
    }
    if (next < count) {
      // Each lane looks at another term, so that one trip to the flags usually serves 32.
      while (ready <= next) {
        bool missing = false;
        if (next + lane() < count) {
          const auto [k, stage] = term(next + lane());
          missing = min(observe(matrix.flag(i, k)), observe(matrix.flag(k, j))) < stage;
        }
        const unsigned gaps = __ballot_sync(whole_warp, missing);
        ready = next + (gaps == 0 ? 32 : __ffs(gaps) - 1);
        __syncwarp();
      }
      left.load(matrix.tile(i, term(next).k));
      right.load(matrix.tile(term(next).k, j));
    }
    if (next > 0) best.multiply<Semiring>(shared);
  }
}

}  // namespace cuda::tropical
