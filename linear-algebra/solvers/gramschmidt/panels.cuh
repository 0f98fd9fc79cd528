// Modified Gram-Schmidt for any shape, 64 columns at a time. A panel stays in the registers of
// several blocks, a slab of rows each, and a column costs them one exchange of sums. Two matrix
// products then take the panel's directions out of all later columns.
#pragma once

#include <algorithm>

#include "cuda/gemm.cuh"
#include "cuda/grid_sum.cuh"
#include "cuda/reciprocal.cuh"
#include "problem.hpp"

namespace panels {

constexpr int width = 64, warps = 8, threads = 32 * warps;

/// A lane holds two columns of its warp's `Rows` rows. Rows that the grid's registers have no room
/// for stay in memory. The panel of `p.A` becomes that of Q too.
template <class T, int Rows>
__global__ void __launch_bounds__(threads) orthonormalise(Gramschmidt<T> p, unsigned* mail) {
  __shared__ alignas(16) T pivot_columns[warps][Rows];
  const int warp = threadIdx.x / 32, own = 2 * cuda::lane(), columns = p.A.cols();
  const Index m = p.A.rows(), all_warps = gridDim.x * warps, this_warp = blockIdx.x * warps + warp;
  const auto each_spilled_row = [&](auto visit) {
    for (Index i = all_warps * Rows + this_warp; i < m; i += all_warps)
      visit(i);
  };

  T cells[2][Rows], inverse_norms[2] = {};
#pragma unroll
  for (int row = 0; row < Rows; row++)
#pragma unroll
    for (int c = 0; c < 2; c++) {
      const Index i = this_warp * Rows + row;
      cells[c][row] = i < m && own + c < columns ? p.A[i][own + c] : 0;
    }

  cuda::GridSum<T, warps> grid_sum(mail);
  for (int pair = 0; pair < columns; pair += 2)
#pragma unroll
    for (int half = 0; half < 2; half++) {
      const int k = pair + half;
      if (k == columns) break;
      T* pivot_column = pivot_columns[warp];
      __syncwarp();
      if (own == pair)
#pragma unroll
        for (int row = 0; row < Rows; row++)
          pivot_column[row] = cells[half][row];
      __syncwarp();

      // Column k is not yet normalised, so its own length comes with the same exchange.
      cuda::Pack<T, 2> dots{};
#pragma unroll
      for (int row = 0; row < Rows; row++)
#pragma unroll
        for (int c = 0; c < 2; c++)
          dots.at[c] += pivot_column[row] * cells[c][row];
      each_spilled_row([&](Index i) {
        for (int c = 0; c < 2; c++)
          if (own + c < columns) dots.at[c] += p.A[i][k] * p.A[i][own + c];
      });
      dots = grid_sum(dots);
      const T inverse_norm =
          cuda::reciprocal_root(__shfl_sync(cuda::whole_warp, dots.at[half], pair / 2));
      if (own == pair) inverse_norms[half] = inverse_norm;

#pragma unroll
      for (int c = 0; c < 2; c++) {
        const int j = own + c;
        const T r = dots.at[c] * inverse_norm, share = j > k ? r * inverse_norm : 0;
#pragma unroll
        for (int row = 0; row < Rows; row++)
          cells[c][row] -= share * pivot_column[row];
        if (j > k && j < columns)
          each_spilled_row([&](Index i) { p.A[i][j] -= share * p.A[i][k]; });
        if (this_warp == all_warps - 1 && j >= k && j < columns) p.R[k][j] = r;
      }
    }

  __syncwarp();
#pragma unroll
  for (int c = 0; c < 2; c++) {
    const int j = own + c;
    if (j >= columns) break;
#pragma unroll
    for (int row = 0; row < Rows; row++) {
      const Index i = this_warp * Rows + row;
      if (i < m) p.Q[i][j] = p.A[i][j] = cells[c][row] * inverse_norms[c];
    }
    each_spilled_row([&](Index i) { p.Q[i][j] = p.A[i][j] *= inverse_norms[c]; });
  }
}

/// `dots` is Qᵀ[Q A]. Modified Gram-Schmidt projects what the earlier directions have left of a
/// column, which makes its R the solution of (I + lower(QᵀQ)) R = QᵀA. One warp a column.
template <class T> __global__ void correct_projections(Matrix<T> dots, Matrix<T> R) {
  __shared__ T overlaps[width][width];
  const int count = dots.rows(), lane = cuda::lane();
  const Index j = cuda::global_x() / 32;
  T r[2];
#pragma unroll
  for (int half = 0; half < 2; half++)
    r[half] = j < R.cols() && 32 * half + lane < count ? dots[32 * half + lane][count + j] : 0;
#pragma unroll
  for (int first = 0; first < width * width; first += threads) {
    const int k = (first + threadIdx.x) / width, later = threadIdx.x % width;
    overlaps[k][later] = k < later && later < count ? dots[k][later] : 0;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < width; k++) {
    const T finished = __shfl_sync(cuda::whole_warp, r[k / 32], k % 32);
    if (k < 32) r[0] -= overlaps[k][lane] * finished;
    r[1] -= overlaps[k][32 + lane] * finished;
  }
#pragma unroll
  for (int half = 0; half < 2; half++)
    if (j < R.cols() && 32 * half + lane < count) R[32 * half + lane][j] = r[half];
}

template <int Rows, class T> void factorise(Gramschmidt<T> p, cuda::Context& gpu) {
  const Index m = p.A.rows(), n = p.A.cols(), rank = std::min(m, n);
  const auto kernel = orthonormalise<T, Rows>;
  const int blocks = std::min<Index>(ceil_div(m, warps * Rows), gpu.multiprocessors());
  auto all_dots = gpu.scratch<T>(width, n);

  for (Index k = 0; k < rank; k += width) {
    const Index count = std::min<Index>(width, rank - k), later = n - k - count;
    const auto Q = p.Q.block(0, k, m, count);
    gpu.launch_together(kernel, blocks, threads, 0,
                        Gramschmidt<T>{p.A.block(0, k, m, count), p.R.block(k, k, count, count), Q},
                        gpu.counters(cuda::GridSum<T, warps>::counters(blocks)).data());
    if (later == 0) break;

    const auto dots = all_dots.block(0, 0, count, n - k);
    const auto R = p.R.block(k, k + count, count, later);
    cuda::multiply(gpu, cuda::Product<T, true>{Q, p.A.block(0, k, m, n - k), {1, 0, dots}});
    correct_projections<<<cuda::blocks(later, warps), threads>>>(dots, R);
    if (k + count < rank)
      cuda::multiply(gpu, cuda::Product<T>{Q, R, {-1, 1, p.A.block(0, k + count, m, later)}});
  }
}

}  // namespace panels
