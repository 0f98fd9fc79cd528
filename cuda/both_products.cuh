// Ax and Aᵀy in one pass over A, where neither product needs the other.
#pragma once

#include "cuda/clear.cuh"
#include "cuda/matrix_tiles.cuh"

namespace cuda {
namespace both {

constexpr int most_rows = 2048;

template <class T, class Tiles, int Blocks>
__global__ void __launch_bounds__(Tiles::threads, Blocks)
    add_products(Clear<T> clear, Tiles tiles, Matrix<const T> A, const T* x, const T* y, T* of_rows, T* of_columns, int ahead) {
  constexpr int rows = Tiles::rows_at_a_time, cols = Tiles::cols_a_lane;
  __shared__ T dots[most_rows];
  clear.start();
  const Index top = tiles.top();
  const int height = tiles.bottom() - top;
  if (threadIdx.x < min(ahead, height)) prefetch_span(A[top + threadIdx.x] + tiles.left(), tiles.own_width());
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
  clear.finish();
  tiles.total_columns(sums, [=](Index j, T total) { atomicAdd(of_columns + j, total); });
  for (int i = threadIdx.x; i < height; i += Tiles::threads)
    atomicAdd(of_rows + top + i, dots[i]);
}

template <int Rows, int Cols, int Blocks, class T>
void run(Context& gpu, int mode, Matrix<const T> A, Vector<const T> x, Vector<const T> y, Vector<T> of_rows, Vector<T> of_columns) {
  using Tiles = MatrixTiles<Rows, Cols * 8 / sizeof(T)>;
  const auto kernel = add_products<T, Tiles, Blocks>;
  Tiles tiles(A.rows(), A.cols(), gpu.resident_blocks(kernel, Tiles::threads) * gpu.knob("waves", {1, 4}));
  tiles.bands = std::max<Index>(tiles.bands, ceil_div(A.rows(), most_rows));
  launch_cleared(gpu, Clear<T>{of_rows, of_columns, mode, nullptr}, kernel, tiles.count(), Tiles::threads, 0, tiles, A, x.data(), y.data(), of_rows.data(), of_columns.data(), gpu.knob("ahead", {0, 256}));
}
}  // namespace both

template <class T>
void both_products(Context& gpu, int mode, Matrix<const T> A, Vector<const T> x, Vector<const T> y, Vector<T> of_rows, Vector<T> of_columns) {
  const int shape = gpu.knob("shape", {0, 1, 2});
  if (shape == 0) both::run<4, 8, 2>(gpu, mode, A, x, y, of_rows, of_columns);
  if (shape == 1) both::run<8, 4, 2>(gpu, mode, A, x, y, of_rows, of_columns);
  if (shape == 2) both::run<2, 4, 4>(gpu, mode, A, x, y, of_rows, of_columns);
}

}  // namespace cuda
