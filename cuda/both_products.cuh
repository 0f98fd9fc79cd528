// Ax and Aᵀy in one pass over A, where neither product needs the other.
#pragma once

#include "cuda/late_clearing.cuh"
#include "cuda/matrix_tiles.cuh"

namespace cuda {
namespace both {

constexpr int most_rows = 2048;

template <class T, class Tiles>
__global__ void __launch_bounds__(Tiles::threads, 2)
    add_products(LateClearing<T> clearing, Tiles tiles, Matrix<const T> A, const T* x, const T* y,
                 T* of_rows, T* of_columns) {
  constexpr int rows = Tiles::rows_at_a_time, cols = Tiles::cols_a_lane;
  __shared__ T dots[most_rows];
  clearing.start();
  const Index top = tiles.top();
  const int height = tiles.bottom() - top;
  T own_x[cols], sums[cols] = {};
  tiles.load(x, own_x);
  for (int first = threadIdx.x / 32; first < height; first += rows * Tiles::warps) {
    T cells[rows][cols], weights[rows];
#pragma unroll
    for (int r = 0; r < rows; r++) {
      const int i = first + r * Tiles::warps;
      weights[r] = i < height ? __ldg(y + top + i) : T(0);
      tiles.load(A[top + i], cells[r], i < height);
    }
#pragma unroll
    for (int r = 0; r < rows; r++) {
      T dot = 0;
#pragma unroll
      for (int c = 0; c < cols; c++) {
        dot += cells[r][c] * own_x[c];
        sums[c] += weights[r] * cells[r][c];
      }
      dot = warp_sum(dot);
      if (const int i = first + r * Tiles::warps; lane() == 0 && i < height) dots[i] = dot;
    }
  }
  clearing.finish();
  tiles.total_columns(sums, [=](Index j, T total) { atomicAdd(of_columns + j, total); });
  for (int i = threadIdx.x; i < height; i += Tiles::threads)
    atomicAdd(of_rows + top + i, dots[i]);
}

}  // namespace both

/// Adds Ax to `of_rows` and Aᵀy to `of_columns`, once `clearing` is done.
template <class T>
void add_both_products(Context& gpu, Matrix<const T> A, Vector<const T> x, Vector<const T> y,
                       Vector<T> of_rows, Vector<T> of_columns, LateClearing<T> clearing = {}) {
  using Tiles = MatrixTiles<4, 64 / sizeof(T)>;
  const auto kernel = both::add_products<T, Tiles>;
  Tiles tiles(A.rows(), A.cols(), gpu.resident_blocks(kernel, Tiles::threads));
  tiles.bands = std::max<Index>(tiles.bands, ceil_div(A.rows(), both::most_rows));
  kernel<<<tiles.count(), Tiles::threads>>>(clearing, tiles, A, x.data(), y.data(), of_rows.data(),
                                            of_columns.data());
}

}  // namespace cuda
