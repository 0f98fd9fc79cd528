// Removes: refetch. A block takes its tile through four sweeps in shared memory. Each sweep spoils
// one more ring of cells at the tile's edge, so the tiles overlap by such a halo.
#include <utility>

#include "cuda/variant.cuh"
#include "problem.hpp"

constexpr int halo = 4, tile_cols = 64, tile_rows = 40, block_rows = 4;

template <class T>
__global__ void sweeps(Matrix<T> from, Matrix<T> to, Matrix<T> odd_border, int count) {
  __shared__ T tile[2][tile_rows][tile_cols];
  const int n = static_cast<int>(from.rows()), x = threadIdx.x;
  const int top = blockIdx.y * (tile_rows - 2 * halo) - halo;
  const int j = blockIdx.x * (tile_cols - 2 * halo) - halo + x;
  const auto is_within = [](int at, int margin, int size) {
    return at >= margin && at < size - margin;
  };
#pragma unroll
  for (int first = 0; first < tile_rows; first += block_rows) {
    const int y = first + threadIdx.y, i = top + y;
    const bool exists = is_within(i, 0, n) && is_within(j, 0, n);
    const bool is_border = exists && !(is_within(i, 1, n) && is_within(j, 1, n));
    tile[0][y][x] = exists ? from[i][j] : T(0);
    tile[1][y][x] = is_border ? odd_border[i][j] : T(0);
  }
  const bool is_swept = is_within(x, 1, tile_cols) && is_within(j, 1, n);
  for (int sweep = 0; sweep < count; sweep++) {
    __syncthreads();
    const auto& old = tile[sweep % 2];
#pragma unroll
    for (int first = 0; first < tile_rows; first += block_rows)
      if (const int y = first + threadIdx.y;
          is_swept && is_within(y, 1, tile_rows) && is_within(top + y, 1, n))
        tile[1 - sweep % 2][y][x] =
            T(0.2) * (old[y][x] + old[y][x - 1] + old[y][x + 1] + old[y + 1][x] + old[y - 1][x]);
  }
  for (int y = threadIdx.y; y < tile_rows; y += block_rows)
    if (is_within(x, halo, tile_cols) && is_within(y, halo, tile_rows) && top + y < n && j < n)
      to[top + y][j] = tile[0][y][x];
}

template <class T> void jacobi_2d(Jacobi2d<T> p, cuda::Context& gpu) {
  const Index n = p.A.rows();
  // Blocks read their neighbours' cells, so a launch must not write the grid that it reads.
  Matrix<T> from = p.A, to = gpu.scratch<T>(n, n);
  const dim3 grid(cuda::blocks(n, tile_cols - 2 * halo), cuda::blocks(n, tile_rows - 2 * halo));
  for (Index left = 2 * p.steps; left > 0; left -= halo) {
    sweeps<<<grid, dim3(tile_cols, block_rows)>>>(from, to, p.B,
                                                  left < halo ? static_cast<int>(left) : halo);
    std::swap(from, to);
  }
  if (from.data() != p.A.data())
    cudaMemcpyAsync(p.A.data(), from.data(), n * n * sizeof(T), cudaMemcpyDeviceToDevice);
}
POLYBENCH_VARIANT(cuda, jacobi_2d);
