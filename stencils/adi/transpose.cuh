// Transposition through a tile in shared memory, so that both reads and writes are coalesced.
#pragma once

#include <type_traits>

#include "cuda/launch.cuh"

namespace cuda {

template <class T>
__global__ void transpose_tiles(polybench::Matrix<const T> from, polybench::Matrix<T> to) {
  __shared__ T tile[32][33];  // the spare column spreads a column over all banks
  const Index across = polybench::ceil_div(from.cols(), 32);
  const Index top = blockIdx.x / across * 32, left = blockIdx.x % across * 32;
  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    if (top + y < from.rows() && left + x < from.cols()) tile[y][x] = from[top + y][left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    if (left + y < from.cols() && top + x < from.rows()) to[left + y][top + x] = tile[x][y];
}

/// `from` is not empty and does not overlap `to`.
template <class T>
void transpose(std::type_identity_t<polybench::Matrix<const T>> from, polybench::Matrix<T> to) {
  transpose_tiles<<<blocks(from.rows(), 32) * blocks(from.cols(), 32), dim3(32, 8)>>>(from, to);
}

}  // namespace cuda
