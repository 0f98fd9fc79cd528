// A square of the image in shared memory, for a block with one thread a line.
#pragma once

#include "cuda/launch.cuh"
#include "segment.cuh"

template <class T> struct alignas(16) StagedTile {
  static constexpr int run = 16 / sizeof(T);
  /// The spare cells spread the threads' rows over all banks.
  T at[side][side + run];

  /// Starts to fill it, with zeros past the image's edge.
  __device__ void fetch(Matrix<const T> from, Index top, Index left) {
    if (from.cols() % run == 0)
      copy<run>(from, top, left);
    else
      copy<1>(from, top, left);
    cuda::close_copy_group();
  }

  __device__ void await_fetch() {
    cuda::await_copy_groups<0>();
    __syncthreads();
  }

 private:
  template <int Count> __device__ void copy(Matrix<const T> from, Index top, Index left) {
    const int row = threadIdx.x * Count / side, col = threadIdx.x * Count % side;
    const int rows = left + col < from.cols() ? min(from.rows() - top - row, Index{side}) : 0;
    const T* source = &from[top + row][left + col];
#pragma unroll 16
    for (int down = 0; down < side;
         down += Count, source = cuda::pinned(source + Count * from.stride()))
      cuda::copy_async_or_zero<Count>(&at[row + down][col], source, down < rows);
  }
};

/// Stores a tile's column, up to the image's edge.
template <class T>
__device__ void store_column(const T (&cells)[side], Matrix<T> to, Index top, Index col) {
  const int rows = col < to.cols() ? min(to.rows() - top, Index{side}) : 0;
  T* target = &to[top][col];
  const auto store = [&](int count) {
#pragma unroll
    for (int k = 0; k < side; k++, target = cuda::pinned(target + to.stride()))
      if (k < count) __stcs(target, cells[k]);
  };
  rows == side ? store(side) : store(rows);
}
