// Removes: no-tensor-cores. One instruction of a warp multiplies a 16 × 8 by an 8 × 8 matrix, in
// full double precision. The sums now grow so quickly that the next tiles are fetched meanwhile.
#include "cuda/tensor_core.cuh"
#include "problem.hpp"

// Four warps, each with a quarter of the tile.
constexpr int tile = 64, depth = 16, threads = 128;

struct Tiles {
  double a[tile][depth + 4], b[depth][tile + 4];
};

/// As in the step before, but the threads go on while the elements travel.
template <int Cols, int Rows, int Stride>
__device__ void start_copy(double (&to)[Rows][Stride], Matrix<const double> from, Index top,
                           Index left) {
  const int row = threadIdx.x / Cols, col = threadIdx.x % Cols;
  const int rows = left + col < from.cols() ? min(from.rows() - top, Index{Rows}) : 0;
  const double* cell = &from[top + row][left + col];
#pragma unroll
  for (int first = 0; first < Rows; first += threads / Cols, cell += threads / Cols * from.cols())
    cuda::copy_async_or_zero<1>(&to[first + row][col], cell, first + row < rows);
}

__device__ void start_copies(Tiles& to, Gemm<double> p, Index top, Index left, Index done) {
  start_copy<depth>(to.a, p.A, top, done);
  start_copy<tile>(to.b, p.B, done, left);
  cuda::close_copy_group();
}

__global__ void __launch_bounds__(threads, 3) multiply(Gemm<double> p, unsigned tiles_across) {
  __shared__ Tiles buffers[2];
  const Index top = Index{blockIdx.x / tiles_across} * tile;
  const Index left = Index{blockIdx.x % tiles_across} * tile;
  // cuda/tensor_core.cuh says which lane holds which elements.
  const int warp = threadIdx.x / 32, g = cuda::lane() / 4, t = cuda::lane() % 4;
  const int row = warp / 2 * 32 + g, col = warp % 2 * 32;
  cuda::Pack<double, 2> sums[4][4] = {};

  start_copies(buffers[0], p, top, left, 0);
  for (Index done = 0; done < p.A.cols(); done += depth) {
    cuda::await_copy_groups<0>();
    __syncthreads();
    const auto& [a, b] = buffers[done / depth % 2];
    start_copies(buffers[1 - done / depth % 2], p, top, left, done + depth);
#pragma unroll
    for (int first = 0; first < depth; first += 8)
      for (int r = 0; r < 4; r += 2)
        for (int c = 0; c < 4; c++) {
          const int i = row + 8 * r, j = col + 8 * c + g, k = first + t;
          cuda::multiply_16x8x8(sums[r][c], sums[r + 1][c],
                                {a[i][k], a[i + 8][k], a[i][k + 4], a[i + 8][k + 4]},
                                {b[k][j], b[k + 4][j]});
        }
  }
  cuda::await_copy_groups<0>();
#pragma unroll
  for (int own = 0; own < 32; own++) {
    const int r = own / 8, c = own / 2 % 4;
    const Index i = top + row + 8 * r, j = left + col + 8 * c + 2 * t + own % 2;
    if (i < p.C.rows() && j < p.C.cols())
      p.C[i][j] = p.alpha * sums[r][c].at[own % 2] + p.beta * p.C[i][j];
  }
}

void gemm(Gemm<double> p, cuda::Context& gpu) {
  if (!cuda::has_fp64_tensor_cores(gpu)) gpu.skip("this GPU has no tensor cores for doubles");
  const unsigned across = cuda::blocks(p.C.cols(), tile);
  multiply<<<cuda::blocks(p.C.rows(), tile) * across, threads>>>(p, across);
}
POLYBENCH_VARIANT(cuda, gemm);
