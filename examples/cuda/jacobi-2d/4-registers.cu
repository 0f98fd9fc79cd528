// Removes: shared-loads. The tile now lies in registers, where a thread holds a piece of two
// columns. It gets the cells beside them with shuffles, and only the rows between two warps go
// through shared memory. Sweeps are now so cheap that a launch does eight.
#include <utility>

#include "cuda/variant.cuh"
#include "problem.hpp"

constexpr int halo = 8, warps = 8, own_rows = 12, tile_cols = 64, tile_rows = warps * own_rows;

template <class T> struct Pair {
  T left, right;
};

template <class T> __device__ void sweep(Pair<T> (&own)[own_rows], int number) {
  // Two sets, so that one barrier in each sweep is enough.
  __shared__ Pair<T> tops[2][warps][32], bottoms[2][warps][32];
  const int x = threadIdx.x, warp = threadIdx.y;
  tops[number % 2][warp][x] = own[0];
  bottoms[number % 2][warp][x] = own[own_rows - 1];
  __syncthreads();
  Pair<T> above = bottoms[number % 2][max(warp - 1, 0)][x];
#pragma unroll
  for (int y = 0; y < own_rows; y++) {
    const Pair<T> here = own[y];
    const Pair<T> below =
        y + 1 < own_rows ? own[y + 1] : tops[number % 2][min(warp + 1, warps - 1)][x];
    const T before = __shfl_up_sync(cuda::whole_warp, here.right, 1);
    const T after = __shfl_down_sync(cuda::whole_warp, here.left, 1);
    const T both = here.left + here.right;
    own[y] = {T(0.2) * (both + before + above.left + below.left),
              T(0.2) * (both + after + above.right + below.right)};
    above = here;
  }
}

template <class T>
__global__ void __launch_bounds__(32 * warps, 2)
    sweeps(Matrix<T> from, Matrix<T> to, Matrix<T> odd_border, int count) {
  const int n = static_cast<int>(from.rows()), x = 2 * threadIdx.x, first = threadIdx.y * own_rows;
  const int top = blockIdx.y * (tile_rows - 2 * halo) - halo;
  const int left = blockIdx.x * (tile_cols - 2 * halo) - halo;
  Pair<T> own[own_rows] = {};
  const auto for_each_cell = [&](auto action) {
    const int j = left + x;
#pragma unroll
    for (int y = 0; y < own_rows; y++)
      if (const int i = top + first + y; i >= 0 && i < n && j >= 0) {
        if (j < n) action(own[y].left, i, j);
        if (j + 1 < n) action(own[y].right, i, j + 1);
      }
  };
  for_each_cell([&](T& cell, int i, int j) { cell = from[i][j]; });

  const bool meets_border = top < 1 || top + tile_rows >= n || left < 1 || left + tile_cols >= n;
  for (int done = 0; done < count; done++) {
    sweep(own, done);
    const Matrix<T> border = done % 2 == 0 ? odd_border : from;
    if (meets_border)
      for_each_cell([&](T& cell, int i, int j) {
        if (i == 0 || i == n - 1 || j == 0 || j == n - 1) cell = border[i][j];
      });
  }
  if (x < halo || x >= tile_cols - halo) return;
  for_each_cell([&](T& cell, int i, int j) {
    if (i >= top + halo && i < top + tile_rows - halo) to[i][j] = cell;
  });
}

template <class T> void jacobi_2d(Jacobi2d<T> p, cuda::Context& gpu) {
  const Index n = p.A.rows();
  // Blocks read their neighbours' cells, so a launch must not write the grid that it reads.
  Matrix<T> from = p.A, to = gpu.scratch<T>(n, n);
  const dim3 grid(cuda::blocks(n, tile_cols - 2 * halo), cuda::blocks(n, tile_rows - 2 * halo));
  for (Index left = 2 * p.steps; left > 0; left -= halo) {
    sweeps<<<grid, dim3(32, warps)>>>(from, to, p.B, left < halo ? static_cast<int>(left) : halo);
    std::swap(from, to);
  }
  if (from.data() != p.A.data())
    cudaMemcpyAsync(p.A.data(), from.data(), n * n * sizeof(T), cudaMemcpyDeviceToDevice);
}
POLYBENCH_VARIANT(cuda, jacobi_2d);
