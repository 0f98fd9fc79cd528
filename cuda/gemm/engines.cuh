// An engine holds a block's tile of sums in registers. It loads `Fragments` of two panels, `slice`
// deep in k, and adds their product. A thread's sums are `runs` runs of `run` neighbours in a row.
#pragma once

#include "cuda/gemm/panel.cuh"
#include "cuda/tensor_core.cuh"

namespace cuda::gemm_core {

/// The FP64 tensor cores of sm_80 and later. A warp owns WarpRows × WarpCols of the tile.
template <int Rows, int Cols, int WarpRows, int WarpCols> struct TensorEngine {
  using Element = double;
  template <int Width, int Depth, bool StoredAlongK>
  using Layout = SwizzledLayout<Width, Depth, StoredAlongK>;
  static constexpr int rows = Rows, cols = Cols, slice = 4;
  static constexpr int threads = 32 * (Rows / WarpRows) * (Cols / WarpCols);
  static constexpr int down = WarpRows / 8, across = WarpCols / 8;
  static constexpr int run = 2, runs = down * across, row_padding = 8;

  Pack<double, run> sums[runs];

  __device__ static int row_of(int index) { return warp_row() + lane() / 4 + index / across * 8; }
  __device__ static int col_of(int index) {
    return warp_col() + lane() % 4 * 2 + index % across * 8;
  }

  struct Fragments {
    double a[down / 2][2], b[across];
  };

  /// Where this thread's fragments start.
  __device__ static int own_row() { return warp_row() + lane() / 4; }
  __device__ static int own_col() { return warp_col() + lane() / 4; }
  __device__ static int own_k() { return lane() % 4; }

  /// `a(w, k)` and `b(w, k)` give addresses in the panels, counted from there.
  template <class A, class B> __device__ static void load(Fragments& to, A a, B b, int k) {
#pragma unroll
    for (int j = 0; j < across; j++)
      to.b[j] = *b(8 * j, k);
#pragma unroll
    for (int i = 0; i < down; i++)
      to.a[i / 2][i % 2] = *a(8 * i, k);
  }

  __device__ void add_product(const Fragments& of) {
#pragma unroll
    for (int i = 0; i < down; i += 2)
#pragma unroll
      for (int j = 0; j < across; j++)
        multiply_16x8x4(sums[i * across + j], sums[(i + 1) * across + j], of.a[i / 2], of.b[j]);
  }

 private:
  __device__ static int warp_row() { return threadIdx.x / 32 / (Cols / WarpCols) * WarpRows; }
  __device__ static int warp_col() { return threadIdx.x / 32 % (Cols / WarpCols) * WarpCols; }
};

/// Plain FMA, on any card and for any type. A thread owns Down × Across sums, in squares of 16
/// bytes a side.
template <class T, int Rows, int Cols, int Down, int Across> struct FmaEngine {
  using Element = T;
  template <int Width, int Depth, bool StoredAlongK>
  using Layout = LinesOfKLayout<Width, Depth, StoredAlongK>;
  static constexpr int rows = Rows, cols = Cols, slice = 1;
  static constexpr int threads = (Rows / Down) * (Cols / Across);
  static constexpr int run = 16 / sizeof(T), runs = Down * Across / run, row_padding = run;

  Pack<T, run> sums[runs];

  __device__ static int row_of(int index) {
    const int i = index / (Across / run);
    return own_row() + i / run * 4 * run + i % run;
  }
  __device__ static int col_of(int index) { return own_col() + index % (Across / run) * 8 * run; }

  struct Fragments {
    Pack<T, run> a[Down / run], b[Across / run];
  };

  template <class A, class B> __device__ static void load(Fragments& to, A a, B b, int k) {
#pragma unroll
    for (int i = 0; i < Down / run; i++)
      to.a[i] = pack_at<run>(a(i * 4 * run, k));
#pragma unroll
    for (int j = 0; j < Across / run; j++)
      to.b[j] = pack_at<run>(b(j * 8 * run, k));
  }

  __device__ void add_product(const Fragments& of) {
#pragma unroll
    for (int i = 0; i < Down; i++)
#pragma unroll
      for (int turn = 0; turn < Across; turn++) {
        const int j = i % 2 == 0 ? turn : Across - 1 - turn;  // each FMA reuses an operand
        sums[i * (Across / run) + j / run].at[j % run] +=
            of.a[i / run].at[i % run] * of.b[j / run].at[j % run];
      }
  }

  // A warp is 4 × 8 threads, so that its reads of either panel fit one pass over the banks.
  static constexpr int warps_across = Cols / (8 * Across);
  __device__ static int own_row() {
    return threadIdx.x / 32 / warps_across * 4 * Down + lane() / 8 * run;
  }
  __device__ static int own_col() {
    return threadIdx.x / 32 % warps_across * 8 * Across + lane() % 8 * run;
  }
  __device__ static int own_k() { return 0; }
};

}  // namespace cuda::gemm_core
