// An engine holds a block's tile of sums in registers and adds the product of two panels to it.
// A thread's sums are `runs` runs of `run` neighbours in a row of the tile.
#pragma once

#include "cuda/tensor_core.cuh"

namespace cuda::gemm_core {

/// The FP64 tensor cores of sm_80 and later. A warp owns WarpRows × WarpCols of the tile.
template <int Rows, int Cols, int WarpRows, int WarpCols> struct TensorEngine {
  using Element = double;
  static constexpr int rows = Rows, cols = Cols;
  static constexpr int threads = 32 * (Rows / WarpRows) * (Cols / WarpCols);
  static constexpr bool reads_any_layout = true;
  static constexpr int down = WarpRows / 8, across = WarpCols / 8;
  static constexpr int run = 2, runs = down * across;

  Pack<double, run> sums[runs];

  __device__ static int row_of(int index) { return warp_row() + index / across * 8 + lane() / 4; }
  __device__ static int col_of(int index) {
    return warp_col() + index % across * 8 + lane() % 4 * 2;
  }

  template <class PanelA, class PanelB, int Depth>
  __device__ void add_product(const double* a, const double* b) {
    a += PanelA::offset(warp_row() + lane() / 4, lane() % 4);
    b += PanelB::offset(warp_col() + lane() / 4, lane() % 4);
#pragma unroll
    for (int k = 0; k < Depth; k += 8) {
      double of_b[across][2];
#pragma unroll
      for (int j = 0; j < across; j++) {
        of_b[j][0] = b[PanelB::offset(8 * j, k)];
        of_b[j][1] = b[PanelB::offset(8 * j, k + 4)];
      }
#pragma unroll
      for (int i = 0; i < down; i += 2) {
        const double of_a[4] = {a[PanelA::offset(8 * i, k)], a[PanelA::offset(8 * i + 8, k)],
                                a[PanelA::offset(8 * i, k + 4)],
                                a[PanelA::offset(8 * i + 8, k + 4)]};
#pragma unroll
        for (int j = 0; j < across; j++)
          multiply_16x8x8(sums[i * across + j], sums[(i + 1) * across + j], of_a, of_b[j]);
      }
    }
  }

 private:
  __device__ static int warp_row() { return threadIdx.x / 32 / (Cols / WarpCols) * WarpRows; }
  __device__ static int warp_col() { return threadIdx.x / 32 % (Cols / WarpCols) * WarpCols; }
};

/// Plain FMA, on any card and for any type. A thread owns Down × Across sums, in squares of 16
/// bytes a side.
template <class T, int Rows, int Cols, int Down, int Across> struct FmaEngine {
  using Element = T;
  static constexpr int rows = Rows, cols = Cols;
  static constexpr int threads = (Rows / Down) * (Cols / Across);
  static constexpr bool reads_any_layout = false;
  static constexpr int run = 16 / sizeof(T), runs = Down * Across / run;

  Pack<T, run> sums[runs];

  __device__ static int row_of(int index) {
    const int i = index / (Across / run);
    return first_row() + i / run * 4 * run + i % run;
  }
  __device__ static int col_of(int index) { return first_col() + index % (Across / run) * 8 * run; }

  template <class PanelA, class PanelB, int Depth>
  __device__ void add_product(const T* a, const T* b) {
    a += first_row();
    b += first_col();
#pragma unroll
    for (int k = 0; k < Depth; k++) {
      Pack<T, run> of_a[Down / run], of_b[Across / run];
#pragma unroll
      for (int i = 0; i < Down / run; i++)
        of_a[i] = pack_at<run>(a + PanelA::offset(i * 4 * run, k));
#pragma unroll
      for (int j = 0; j < Across / run; j++)
        of_b[j] = pack_at<run>(b + PanelB::offset(j * 8 * run, k));
#pragma unroll
      for (int i = 0; i < Down; i++)
#pragma unroll
        for (int j = 0; j < Across; j++)
          sums[i * (Across / run) + j / run].at[j % run] +=
              of_a[i / run].at[i % run] * of_b[j / run].at[j % run];
    }
  }

 private:
  // A warp is 4 × 8 threads, so that its reads of either panel fit one pass over the banks.
  static constexpr int warps_across = Cols / (8 * Across);
  __device__ static int first_row() {
    return threadIdx.x / 32 / warps_across * 4 * Down + lane() / 8 * run;
  }
  __device__ static int first_col() {
    return threadIdx.x / 32 % warps_across * 8 * Across + lane() % 8 * run;
  }
};

}  // namespace cuda::gemm_core
