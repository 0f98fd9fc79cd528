// One warp factors a block of 8 × 8 on the diagonal. Every pivot of the matrix passes through here,
// one after the other, so latency is all that counts.
#pragma once

#include "cuda/factor/engines.cuh"
#include "cuda/reciprocal.cuh"

namespace cuda::factor {

enum class Method { lu, cholesky };

/// This lane's cells of three blocks.
template <class T> struct FactoredBlock {
  Pack<T, 2> factors, inverse_of_l, inverse_of_u;
};

/// The row operations that clear the block's lower half turn an identity into L's inverse, and the
/// column operations that would clear its upper half turn another into U's. Both fit into the wait
/// for the pivot's reciprocal. For Cholesky, U is the transpose of L and `inverse_of_l` is not set.
template <Method method, class T> __device__ FactoredBlock<T> factor_block(Pack<T, 2> cells) {
  const int row = own_row(), first = own_column();
  const Pack<T, 2> identity{{T(row == first), T(row == first + 1)}};
  FactoredBlock<T> block{cells, identity, identity};
  T own_pivots[2] = {1, 1};

#pragma unroll
  for (int p = 0; p < block_side; p++) {
    const int in_own_row = lane_holding(row, p), in_own_column = lane_holding(p, first);
    const T pivot = __shfl_sync(whole_warp, block.factors.at[p % 2], lane_holding(p, p));
    if (first == p - p % 2) own_pivots[p % 2] = pivot;
    if (p == block_side - 1) break;
    const T below = __shfl_sync(whole_warp, block.factors.at[p % 2], in_own_row);
    const T of_inverse = __shfl_sync(whole_warp, block.inverse_of_u.at[p % 2], in_own_row);
    const T inverse = reciprocal(pivot), multiplier = (row > p ? below : 0) * inverse;
#pragma unroll
    for (int cell = 0; cell < 2; cell++) {
      const T in_pivot_row = __shfl_sync(whole_warp, block.factors.at[cell], in_own_column);
      const T beside = first + cell > p ? in_pivot_row : 0;
      block.factors.at[cell] -= multiplier * beside;
      block.inverse_of_u.at[cell] -= of_inverse * inverse * beside;
      if constexpr (method == Method::lu)
        block.inverse_of_l.at[cell] -=
            multiplier * __shfl_sync(whole_warp, block.inverse_of_l.at[cell], in_own_column);
    }
  }

#pragma unroll
  for (int cell = 0; cell < 2; cell++) {
    const T scale =
        method == Method::lu ? reciprocal(own_pivots[cell]) : reciprocal_root(own_pivots[cell]);
    block.inverse_of_u.at[cell] *= scale;
    if (method == Method::cholesky || row > first + cell) block.factors.at[cell] *= scale;
  }
  return block;
}

}  // namespace cuda::factor
