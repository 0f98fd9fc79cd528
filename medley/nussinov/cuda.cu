// Counted by the gaps between bases, the best score from gap i to gap j is the largest
// score[i][k] + score[k][j], or score[i+1][j−1] and a pair. In tiles, nearly all splits k are a
// max-plus product of finished tiles, which the integer units limit. The rest is a chain from each
// diagonal of tiles to the next, which limits short strands. So one launch starts every tile early,
// on the splits that are ready first, and a tile's own splits take one step a row, not one a cell.
#include <algorithm>

#include "cuda/tropical_product.cuh"
#include "cuda/variant.cuh"
#include "problem.hpp"

using namespace cuda::tropical;

/// The score of a stretch that ends before it starts. Twice this still fits an int.
constexpr int impossible = -(1 << 29);
constexpr int no_base = 4;

struct SharedMemory {
  Operands operands;
  alignas(16) int open_row[side];     // a row without its splits inside the tile's columns
  int below[side], beside[side + 1];  // the cells that touch the tile, one down and one left
  int row_bases[side];
};

/// Finishes a tile from its last row up, and leaves it in `operands.right`. On entry `left` and
/// `right` are the diagonal tiles of its rows and its columns. `right` already has the best of all
/// ways to split its stretches, so one product with it finishes a row. A diagonal tile is its own
/// `right`, and starts as the identity.
__device__ void finish_rows(Patch& best, SharedMemory& shared, const int (&col_bases)[Patch::cols],
                            int left_less_top) {
  constexpr int half = side / 2;
  auto& finished = shared.operands.right.at;
  // For that product, two threads share a column.
  const int own_col = threadIdx.x / 2, first_split = threadIdx.x % 2 * half;
  int column[half];

#pragma unroll
  for (int band = Patch::rows - 1; band >= 0; band--)
#pragma unroll 1
    for (int row = (band + 1) * Patch::row_step - 1; row >= band * Patch::row_step; row--) {
      if (row == side - 1 || left_less_top == 0)
#pragma unroll
        for (int k = 0; k < half; k++)
          column[k] = finished[first_split + k][own_col];

      if (Patch::row(band) == row) {
        const int* under = row == side - 1 ? shared.below : finished[row + 1];
        Patch::Row open = best.cells[band];
#pragma unroll
        for (int c = 0; c < Patch::cols; c++) {
          const int col = Patch::col(c);
          const bool pair =
              shared.row_bases[row] + col_bases[c] == 3 && left_less_top + col - row > 2;
          const int inner = *(col == 0 ? &shared.beside[row + 1] : &under[col - 1]);
          open.at[c] = MaxPlus::better(open.at[c], inner, pair);
        }
        cuda::pack_at<Patch::cols>(&shared.open_row[Patch::col(0)]) = open;
      }
      __syncthreads();

      int partial[4] = {impossible, impossible, impossible, impossible};
#pragma unroll
      for (int k = 0; k < half; k += 4) {
        const auto open = cuda::pack_at<4>(&shared.open_row[first_split + k]);
#pragma unroll
        for (int next = 0; next < 4; next++)
          partial[next] = MaxPlus::better(partial[next], open.at[next], column[k + next]);
      }
      const int score = max(max(partial[0], partial[1]), max(partial[2], partial[3]));
      const int other_half = __shfl_xor_sync(cuda::whole_warp, score, 1);
      if (first_split == 0) finished[row][own_col] = max(score, other_half);
      __syncthreads();

      const Patch::Row scores = cuda::pack_at<Patch::cols>(&finished[row][Patch::col(0)]);
#pragma unroll
      for (int r = 0; r <= band; r++)
        best.relax<MaxPlus>(r, shared.operands.left.at[Patch::row(r)][row], scores);
    }
}

/// A tile's flag is 1 once it is finished.
__device__ void fill_tile(const Nussinov<int>& p, TiledMatrix scores, int i, int span) {
  __shared__ SharedMemory shared;
  const int n = p.seq.size(), j = i + span, top = i * side, left = j * side;

  const auto base = [&](int at) { return at >= 0 && at < n ? p.seq[at] : no_base; };
  int col_bases[Patch::cols];
#pragma unroll
  for (int c = 0; c < Patch::cols; c++)
    col_bases[c] = base(left + Patch::col(c) - 1);
  if (threadIdx.x < side) shared.row_bases[threadIdx.x] = base(top + threadIdx.x);

  Patch best;
  best.each([&](int& cell, int row, int col) { cell = top + row <= left + col ? 0 : impossible; });
  // From the middle outwards, which is the order in which the operands are finished.
  accumulate<MaxPlus>(best, shared.operands, scores, i, j, max(span - 1, 0), [&](int nth) {
    return Term{(i + j) / 2 + (nth % 2 == 0 ? -nth / 2 : nth / 2 + 1), 1};
  });

  Patch of_rows, of_cols;
  if (span == 0) {
    of_rows.each([](int& cell, int row, int col) { cell = row == col ? 0 : impossible; });
    of_cols = of_rows;
  } else {
    // Tiles further out have seen these two flags, or others that followed them.
    if (span == 1) {
      cuda::await(scores.flag(i, i), 1);
      cuda::await(scores.flag(j, j), 1);
    }
    of_rows.load(scores.tile(i, i));
    of_cols.load(scores.tile(j, j));
  }
  const auto score = [&](int from, int to) {
    if (from > to) return impossible;
    return __ldcg(&scores.tile(from / side, to / side).at[from % side][to % side]);
  };
  if (const int at = threadIdx.x % side; threadIdx.x < side)
    shared.below[at] = score(top + side, left + at);
  else
    shared.beside[at + 1] = score(top + at + 1, left - 1);
  __syncthreads();
  of_rows.store(shared.operands.left);
  of_cols.store(shared.operands.right);
  __syncthreads();

  finish_rows(best, shared, col_bases, left - top);
  best.each([&](int& cell, int row, int col) { cell = shared.operands.right.at[row][col]; });
  best.store(scores.tile(i, j));
  __syncthreads();
  if (threadIdx.x == 0) cuda::publish(scores.flag(i, j), 1);
  best.each([&](int cell, int row, int col) {
    const int first_base = top + row, last_base = left + col - 1;
    if (first_base < last_base && last_base < n) p.table[first_base][last_base] = cell;
  });
}

/// Tickets go through the tiles diagonal after diagonal.
__global__ void __launch_bounds__(threads, 3)
    fill_tiles(Nussinov<int> p, TiledMatrix scores, unsigned* tickets) {
  for (int span = 0, earlier = 0;;) {
    const int ticket = cuda::take_ticket(tickets);
    for (; span < scores.across && ticket - earlier >= scores.across - span; span++)
      earlier += scores.across - span;
    if (span == scores.across) return;
    fill_tile(p, scores, ticket - earlier, span);
  }
}

void nussinov(Nussinov<int> p, cuda::Context& gpu) {
  const int across = ceil_div(p.seq.size() + 1, side);
  const Index tiles = Index{across} * across;
  const TiledMatrix scores{reinterpret_cast<Tile*>(gpu.scratch<int>(tiles * side * side).data()),
                           gpu.counters(tiles).data(), across};
  // While the chain is the limit, its blocks are quicker with an SM to themselves.
  const int asked = gpu.knob("blocks_per_sm", {0, 1, 2, 3});
  const int per_sm = asked > 0 ? asked : std::clamp(across / 36, 1, 3);
  fill_tiles<<<per_sm * gpu.multiprocessors(), threads>>>(p, scores, gpu.counters(1).data());
}
POLYBENCH_VARIANT(cuda, nussinov);
