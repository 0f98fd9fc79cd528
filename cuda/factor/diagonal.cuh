// Factors a tile on the diagonal, eight pivots a step. Every pivot of the matrix passes through
// here, one after the other, so latency is all that counts.
#pragma once

#include "cuda/factor/tiles.cuh"
#include "cuda/reciprocal.cuh"

namespace cuda::factor {

/// Eliminates with the pivot block, of which lane `i` has row `i % 8`. Every warp does that for
/// itself, so no barrier comes between the pivots. Both rows become rows of this side's factor.
template <Method method, class T>
__device__ void eliminate(int side, T (&pivot_row)[block_side], T (&row)[block_side]) {
#pragma unroll
  for (int p = 0; p < block_side; p++) {
    const T pivot = __shfl_sync(whole_warp, pivot_row[p], p);
    const T scale = method == Method::lu ? reciprocal(pivot) : reciprocal_root(pivot);
    const T in_block = pivot_row[p] * scale, below = row[p] * scale;
#pragma unroll
    for (int column = p + 1; column < block_side; column++) {
      const T beside = method == Method::lu ? __shfl_sync(whole_warp, pivot_row[column], p)
                                            : __shfl_sync(whole_warp, pivot_row[p], column) * scale;
      pivot_row[column] -= in_block * beside;
      row[column] -= below * beside;
    }
    if (side == side_l) pivot_row[p] = in_block, row[p] = below;
  }
}

/// One thread a row of each side's panel turns `raw` into `solved`, and stores the row in the
/// matrix. The threads of the pivots' own rows solve for an identity, which gives the inverse.
template <Method method, class Engine, class T>
__device__ void solve_panels(const Triangles<method, T>& matrix, int diagonal, int step,
                             const T* raw, T* solved) {
  const int side = method == Method::lu ? threadIdx.x / tile_side : side_l;
  const int block_row = threadIdx.x % tile_side / block_side, within = threadIdx.x % block_side;
  const bool is_pivot_row = block_row == step;
  const int own_block = side * panel_cells + block_row * block_cells;
  const int pivot_block = side * panel_cells + step * block_cells;

  T pivot_row[block_side], row[block_side];
  load_row<Engine>(pivot_row, raw + pivot_block, within);
  load_row<Engine>(row, raw + own_block, within);
#pragma unroll
  for (int k = 0; k < block_side; k++)
    if (is_pivot_row) row[k] = k == within;
  eliminate<method>(side, pivot_row, row);
  store_row<Engine>(solved + own_block, within, row);

  if (block_row > step)
    store_row<Engine>(matrix.packed_tile({side, diagonal, diagonal}) + block_at(block_row, step),
                      within, row);
  T* inverse =
      matrix.packed_tile({matrix.opposite(side), diagonal, diagonal}) + block_at(step, step);
#pragma unroll
  for (int k = 0; k < block_side; k++)
    if (is_pivot_row) inverse[Engine::offset(k, within)] = row[k];

  const int i = diagonal * tile_side + threadIdx.x % tile_side;
  const int j = diagonal * tile_side + step * block_side;
  // The diagonal itself is U's.
  const int count = i < matrix.A.rows() ? i - j + (side == matrix.sides - 1) : 0;
  T* cell = side == side_l ? matrix.A[i] + j : matrix.A[j] + i;
  const Index stride = side == side_l ? 1 : matrix.A.stride();
#pragma unroll
  for (int k = 0; k < block_side; k++, cell += stride)
    if (k < count) *cell = is_pivot_row ? pivot_row[k] : row[k];
}

/// The pieces move left by one after each step, so that the loop needs no unrolling: code that runs
/// only once waits for the instruction cache. Finished rows and columns go on being updated with
/// values that nothing reads, which is quicker than leaving them out.
template <Method method, class Engine, class T>
__device__ void factor_diagonal(const Triangles<method, T>& matrix, int diagonal,
                                Piece<T> (&pieces)[blocks_across], T* shared) {
  T* const raw = shared;
  T* const solved = shared + 2 * panel_cells;
  const T* solved_u = solved + matrix.opposite(side_l) * panel_cells;
  const int own = own_block_row();

#pragma unroll 1
  for (unsigned step = 0;; step++) {
    const auto block_of = [=](int column) { return (step + column) % blocks_across * block_cells; };
    store_piece<Engine>(raw + own * block_cells, pieces[0]);
    if constexpr (method == Method::lu)
#pragma unroll
      for (int half = 0; half < 2; half++)
        if (own + half == step)
#pragma unroll
          for (int column = 0; column < blocks_across; column++)
            store_transposed<Engine>(raw + panel_cells + block_of(column),
                                     pieces[column].half[half]);
    __syncthreads();
    if (threadIdx.x < matrix.sides * tile_side)
      solve_panels<method, Engine>(matrix, diagonal, step, raw, solved);
    __syncthreads();
    if (step == blocks_across - 1) return;

    const auto left = Engine::negated_left(solved + own * block_cells);
#pragma unroll
    for (int column = 1; column < blocks_across; column++) {
      pieces[column - 1] = pieces[column];
      Engine::multiply_add(pieces[column - 1], left, solved_u + block_of(column));
    }
  }
}

}  // namespace cuda::factor
