// Dot products of a matrix's rows with a vector, a block for each row.
#pragma once

#include "cuda/variant.cuh"

namespace cuda {

/// Σⱼ cell(j)·x[j], in every thread of a block. A thread asks for `Batch` cells before it uses any,
/// at the row's end too, so that a short row costs few trips to memory.
template <int Threads, int Batch, class T, class CellAt>
__device__ T row_dot(CellAt cell, Vector<const T> x) {
  T sum = 0;
  for (Index first = threadIdx.x; first < x.size(); first += Batch * Threads) {
    const int left = min(x.size() - first, Index{Batch * Threads});
    T cells[Batch], factors[Batch];
#pragma unroll
    for (int k = 0; k < Batch; k++) {
      const Index j = first + (k * Threads < left ? k * Threads : 0);
      cells[k] = cell(j);
      factors[k] = k * Threads < left ? x[j] : T(0);
    }
#pragma unroll
    for (int k = 0; k < Batch; k++)
      sum += cells[k] * factors[k];
  }
  return block_sum(sum);
}

}  // namespace cuda
