// The steps on the GPU before and after the product of the columns.
#pragma once

#include "cuda/variant.cuh"

namespace datamining {

// Narrow strips make blocks enough to fill the GPU, and eight floats are still a whole sector.
constexpr int strip_cols = 8, strip_rows = 64, strip_threads = strip_cols * strip_rows;
// A thread loads this many rows before it uses any, so that it waits for memory once for them all.
constexpr int batch = 8;

template <class T> __global__ void __launch_bounds__(strip_threads) centre_strip(Matrix<T> data) {
  __shared__ T sums[strip_rows][strip_cols];
  const Index j = cuda::global_x(), rows = j < data.cols() ? data.rows() : 0;
  const auto each_own_row = [&](auto use) {
    for (Index first = threadIdx.y; first < rows; first += batch * strip_rows) {
      T values[batch];
#pragma unroll
      for (int b = 0; b < batch; b++) {
        const Index i = first + b * strip_rows;
        values[b] = i < rows ? data[i][j] : 0;
      }
#pragma unroll
      for (int b = 0; b < batch; b++)
        if (const Index i = first + b * strip_rows; i < rows) use(i, values[b]);
    }
  };

  T sum = 0;
  each_own_row([&](Index, T value) { sum += value; });
  sums[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  for (int half = strip_rows / 2; half > 0; half /= 2) {
    if (threadIdx.y < half) sums[threadIdx.y][threadIdx.x] += sums[threadIdx.y + half][threadIdx.x];
    __syncthreads();
  }
  const T mean = sums[0][threadIdx.x] / data.rows();
  each_own_row([&](Index i, T value) { data[i][j] = value - mean; });
}

/// Subtracts from each column its mean.
template <class T> void centre_columns(Matrix<T> data) {
  centre_strip<<<cuda::blocks(data.cols(), strip_cols), dim3(strip_cols, strip_rows)>>>(data);
}

// A block has one tile of the lower triangle, and turns it in shared memory so that the mirror
// image is written along rows too.
template <class T> __global__ void mirror_tile(Matrix<T> C, const T* weights) {
  if (blockIdx.x > blockIdx.y) return;
  __shared__ T tile[32][33];
  const Index top = Index{blockIdx.y} * 32, left = Index{blockIdx.x} * 32;
  for (int row = threadIdx.y; row < 32; row += blockDim.y) {
    const Index i = top + row, j = left + threadIdx.x;
    if (i >= C.rows() || j >= i) continue;
    T value = C[i][j];
    if (weights) C[i][j] = value *= weights[i] * weights[j];
    tile[row][threadIdx.x] = value;
  }
  __syncthreads();
  for (int col = threadIdx.y; col < 32; col += blockDim.y) {
    const Index i = top + threadIdx.x, j = left + col;
    if (i < C.rows() && j < i) C[j][i] = tile[threadIdx.x][col];
  }
}

/// Copies each C[i][j] below the diagonal to C[j][i], after multiplying it by weights[i]·weights[j]
/// if there are any.
template <class T> void mirror(Matrix<T> C, const T* weights = nullptr) {
  const unsigned across = cuda::blocks(C.rows(), 32);
  mirror_tile<<<dim3(across, across), dim3(32, 8)>>>(C, weights);
}

}  // namespace datamining
