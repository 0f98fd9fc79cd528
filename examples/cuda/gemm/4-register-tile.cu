// Removes: shared-loads. Each thread keeps 8 × 4 sums in its registers. It then needs 12 values
// from shared memory for 32 multiply-adds, and not 2 for each.
#include "cuda/variant.cuh"
#include "problem.hpp"

constexpr int tile = 64, depth = 16, threads = 128, own_rows = 8, own_cols = 4;

/// Each thread copies one column's share of a tile, and writes zeros past the matrix's edge.
template <int Cols, class T, int Rows, int Stride>
__device__ void copy_tile(T (&to)[Rows][Stride], Matrix<const T> from, Index top, Index left) {
  const int row = threadIdx.x / Cols, col = threadIdx.x % Cols;
  const int rows = left + col < from.cols() ? min(from.rows() - top, Index{Rows}) : 0;
  const T* cell = &from[top + row][left + col];
#pragma unroll
  for (int first = 0; first < Rows; first += threads / Cols, cell += threads / Cols * from.cols())
    to[first + row][col] = first + row < rows ? *cell : T(0);
}

// With the bound, the compiler leaves registers for three blocks on a multiprocessor.
template <class T>
__global__ void __launch_bounds__(threads, 3) multiply(Gemm<T> p, unsigned tiles_across) {
  __shared__ T a[tile][depth + 2], b[depth][tile];
  const int x = threadIdx.x % 16, y = threadIdx.x / 16;
  const Index top = Index{blockIdx.x / tiles_across} * tile;
  const Index left = Index{blockIdx.x % tiles_across} * tile;
  T sums[own_rows][own_cols] = {};
  for (Index done = 0; done < p.A.cols(); done += depth) {
    copy_tile<depth>(a, p.A, top, done);
    copy_tile<tile>(b, p.B, done, left);
    __syncthreads();
#pragma unroll 4
    for (int k = 0; k < depth; k++)
      for (int r = 0; r < own_rows; r++)
        for (int c = 0; c < own_cols; c++)
          sums[r][c] += a[y + 8 * r][k] * b[k][x + 16 * c];
    __syncthreads();
  }
#pragma unroll
  for (int own = 0; own < own_rows * own_cols; own++) {
    const int r = own / own_cols, c = own % own_cols;
    const Index i = top + y + 8 * r, j = left + x + 16 * c;
    if (i < p.C.rows() && j < p.C.cols()) p.C[i][j] = p.alpha * sums[r][c] + p.beta * p.C[i][j];
  }
}

template <class T> void gemm(Gemm<T> p) {
  const unsigned across = cuda::blocks(p.C.cols(), tile);
  multiply<<<cuda::blocks(p.C.rows(), tile) * across, threads>>>(p, across);
}
POLYBENCH_VARIANT(cuda, gemm);
