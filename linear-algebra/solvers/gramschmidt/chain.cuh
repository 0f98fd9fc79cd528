// Modified Gram-Schmidt for columns short enough that a block holds several in its registers. It
// takes each earlier direction out of them as soon as that appears, then makes its own. So the
// chain from column to column runs inside one block for most of the way, and A is read only once.
#pragma once

#include <algorithm>

#include "cuda/mailbox.cuh"
#include "cuda/progress.cuh"
#include "cuda/reciprocal.cuh"
#include "cuda/variant.cuh"
#include "problem.hpp"

namespace chain {

constexpr int width = 8;

/// The sums of eight values over the block. Each halving of the lanes also halves the values that a
/// lane carries on with, which takes 9 shuffles instead of 40.
template <int Warps, class T> __device__ void sum_over_block(T (&values)[width], int& turn) {
  __shared__ alignas(16) T of_warp[2][width][Warps];
  const int lane = cuda::lane();
#pragma unroll
  for (int count = width / 2; count > 0; count /= 2) {
    const bool upper = lane & 4 * count;
#pragma unroll
    for (int i = 0; i < count; i++) {
      const T kept = upper ? values[i + count] : values[i];
      const T sent = upper ? values[i] : values[i + count];
      values[i] = kept + __shfl_xor_sync(cuda::whole_warp, sent, 4 * count);
    }
  }
  T sum = values[0];
  sum += __shfl_xor_sync(cuda::whole_warp, sum, 2);
  sum += __shfl_xor_sync(cuda::whole_warp, sum, 1);
  turn = 1 - turn;
  if (lane % 4 == 0) of_warp[turn][lane / 4][threadIdx.x / 32] = sum;
  __syncthreads();

  T terms[Warps];
#pragma unroll
  for (int warp = 0; warp < Warps; warp++)
    terms[warp] = of_warp[turn][lane % width][warp];
#pragma unroll
  for (int distance = 1; distance < Warps; distance *= 2)
#pragma unroll
    for (int warp = 0; warp < Warps; warp += 2 * distance)
      terms[warp] += terms[warp + distance];
#pragma unroll
  for (int c = 0; c < width; c++)
    values[c] = __shfl_sync(cuda::whole_warp, terms[0], c);
}

/// `directions` has a row for each column of Q. A thread holds `Rows` rows of the block's columns.
template <class T, int Warps, int Rows>
__global__ void __launch_bounds__(32 * Warps, 1)
    orthonormalise(Gramschmidt<T> p, cuda::Mailbox<T> directions, unsigned* dispenser) {
  constexpr int threads = 32 * Warps;
  const int m = p.A.rows(), rank = min(p.A.rows(), p.A.cols());
  const auto place = [](int k, int row) { return (k * Rows + row) * threads + threadIdx.x; };
  const Index first = Index{cuda::take_ticket(dispenser)} * width;
  const int columns = min(Index{width}, p.A.cols() - first);
  int turn = 0;

  T cells[width][Rows];
#pragma unroll
  for (int row = 0; row < Rows; row++)
#pragma unroll
    for (int c = 0; c < width; c++) {
      const int i = row * threads + threadIdx.x;
      cells[c][row] = i < m && c < columns ? p.A[i][first + c] : 0;
    }

  const auto dots_with = [&](const T(&vector)[Rows], int from, T(&dots)[width]) {
#pragma unroll
    for (int c = 0; c < width; c++) {
      dots[c] = 0;
#pragma unroll
      for (int row = 0; row < Rows; row++)
        if (c >= from) dots[c] += vector[row] * cells[c][row];
    }
    sum_over_block<Warps>(dots, turn);
  };
  const auto subtract = [&](const T(&q)[Rows], int from, const T(&r)[width]) {
#pragma unroll
    for (int c = 0; c < width; c++)
#pragma unroll
      for (int row = 0; row < Rows; row++)
        if (c >= from) cells[c][row] -= r[c] * q[row];
  };
  const auto write_r = [&](int k, int from, const T(&r)[width]) {
    if (threadIdx.x == k % Warps * 32)
#pragma unroll
      for (int c = 0; c < width; c++)
        if (c >= from && c < columns) p.R[k][first + c] = r[c];
  };

  typename cuda::Mailbox<T>::Word next[Rows];
  const auto fetch = [&](int k) {
#pragma unroll
    for (int row = 0; row < Rows; row++)
      next[row] = directions.peek(place(k, row));
  };
  const int earlier = min(first, Index{rank});
  if (earlier > 0) fetch(0);
#pragma unroll 1
  for (int k = 0; k < earlier; k++) {
    while (true) {
      bool complete = true;
#pragma unroll
      for (int row = 0; row < Rows; row++)
        complete &= next[row] != 0;
      if (__all_sync(cuda::whole_warp, complete)) break;
      fetch(k);
    }
    T q[Rows], r[width];
#pragma unroll
    for (int row = 0; row < Rows; row++)
      q[row] = directions.open(next[row]);
    if (k + 1 < earlier) fetch(k + 1);
    dots_with(q, 0, r);
    subtract(q, 0, r);
    write_r(k, 0, r);
  }

#pragma unroll
  for (int own = 0; own < width; own++) {
    if (first + own >= rank) break;
    // The column is not yet normalised, so its own length comes with the same sums.
    T r[width];
    dots_with(cells[own], own, r);
    const T inverse_norm = cuda::reciprocal_root(r[own]);
#pragma unroll
    for (int row = 0; row < Rows; row++) {
      cells[own][row] *= inverse_norm;
      directions.post(place(first + own, row), cells[own][row]);
    }
#pragma unroll
    for (int c = own; c < width; c++)
      r[c] *= inverse_norm;
    subtract(cells[own], own + 1, r);
    write_r(first + own, own, r);
  }

#pragma unroll
  for (int row = 0; row < Rows; row++)
#pragma unroll
    for (int c = 0; c < width; c++) {
      const int i = row * threads + threadIdx.x;
      if (i < m && first + c < rank) p.Q[i][first + c] = cells[c][row];
    }
}

template <int Warps, int Rows, class T> void factorise(Gramschmidt<T> p, cuda::Context& gpu) {
  using Word = typename cuda::Mailbox<T>::Word;
  const auto words = gpu.scratch<Word>(std::min(p.A.rows(), p.A.cols()), 32 * Warps * Rows);
  cuda::check(cudaMemsetAsync(words.data(), 0, words.size() * sizeof(Word)));
  orthonormalise<T, Warps, Rows>
      <<<cuda::blocks(p.A.cols(), width), 32 * Warps>>>(p, {words.data()}, gpu.counters(1).data());
}

}  // namespace chain
