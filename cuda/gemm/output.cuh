// The epilogue of the GEMM core: C ← α · sums + βC.
#pragma once

#include <cstdint>

#include "cuda/async_copy.cuh"
#include "cuda/gemm/schedule.cuh"

namespace cuda::gemm_core {

template <class T> struct ScaledOutput {
  T alpha, beta;  // with β = 0, C is not read
  polybench::Matrix<T> C;

  /// Brings the tile of C into L2 while its sums are formed.
  template <class Engine> __device__ void prefetch(const Piece& piece) const {
    constexpr int line = 128 / sizeof(T), across = Engine::cols / line;
    if (beta == 0 || piece.first_step != 0) return;
    for (int index = threadIdx.x; index < Engine::rows * across; index += Engine::threads) {
      const Index i = Index{piece.row} + index / across,
                  j = Index{piece.col} + index % across * line;
      if (i < C.rows() && j < C.cols()) prefetch_to_l2(C[i] + j);
    }
  }

  template <class Engine> __device__ void store(const Engine& engine, const Piece& piece) const {
    // The compiler moves no load past a store to C, so the loads of a batch are put first by hand.
    constexpr int run = Engine::run, batch = Engine::runs < 8 ? Engine::runs : 8;
    const int rows = C.rows() - piece.row, cols = C.cols() - piece.col;
    const bool aligned = (reinterpret_cast<std::uintptr_t>(C.data()) | C.stride() * sizeof(T) |
                          C.cols() * sizeof(T)) %
                             16 ==
                         0;
    T* const corner = C[piece.row] + piece.col;
    const auto inside = [&](int index, int element) {
      return Engine::row_of(index) < rows && Engine::col_of(index) + element < cols;
    };
    const auto address = [&](int index) {
      return corner + Engine::row_of(index) * C.stride() + Engine::col_of(index);
    };

#pragma unroll
    for (int first = 0; first < Engine::runs; first += batch) {
      Pack<T, run> values[batch] = {};
      if (beta != 0 && aligned) {
#pragma unroll
        for (int b = 0; b < batch; b++)
          if (inside(first + b, 0)) values[b] = pack_at<run>(address(first + b));
      } else if (beta != 0) {
#pragma unroll
        for (int e = 0; e < batch * run; e++)
          if (inside(first + e / run, e % run))
            values[e / run].at[e % run] = address(first + e / run)[e % run];
      }
#pragma unroll
      for (int e = 0; e < batch * run; e++) {
        T& value = values[e / run].at[e % run];
        value = alpha * engine.sums[first + e / run].at[e % run] + beta * value;
      }
      if (aligned) {
#pragma unroll
        for (int b = 0; b < batch; b++)
          if (inside(first + b, 0)) pack_at<run>(address(first + b)) = values[b];
      } else {
#pragma unroll
        for (int e = 0; e < batch * run; e++)
          if (inside(first + e / run, e % run))
            address(first + e / run)[e % run] = values[e / run].at[e % run];
      }
    }
  }
};

}  // namespace cuda::gemm_core
