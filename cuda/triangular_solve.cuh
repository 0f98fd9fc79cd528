// Solves a triangular system in one launch. The limit is latency: each band of x needs the band
// before it. So a block takes a band of rows and does all it can ahead of time: it inverts the
// triangle on its diagonal, and takes off each earlier band's share as soon as that is known. What
// is left on the critical path is two small products and one trip through L2 for each band.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/mailbox.cuh"
#include "cuda/progress.cuh"
#include "cuda/variant.cuh"

namespace cuda {

enum class Triangle { lower, upper };
/// A `unit` diagonal is implied, and never read.
enum class Diagonal { stored, unit };

namespace triangular {

// A thread has every fourth column of one row of a tile.
constexpr int band = 64, lanes_per_row = 4, threads = band * lanes_per_row;
constexpr int per_thread = band / lanes_per_row;
constexpr int tiles_ahead = 3;

/// A row's product with a band, from each thread's share of the row, in all of the row's threads.
template <class T> __device__ T row_product(const T (&share)[per_thread], const T* of_band) {
  T sums[4] = {};
#pragma unroll
  for (int c = 0; c < per_thread; c++)
    sums[c % 4] += share[c] * of_band[c * lanes_per_row + threadIdx.x % lanes_per_row];
  T sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
#pragma unroll
  for (int distance = 1; distance < lanes_per_row; distance *= 2)
    sum += __shfl_xor_sync(whole_warp, sum, distance);
  return sum;
}

/// This thread's share of the inverse of a lower triangle with ones on its diagonal. `below` holds
/// zeros on and above it.
template <class T> __device__ void invert(const T (&below)[band][band], T (&share)[per_thread]) {
  const int row = threadIdx.x / lanes_per_row, part = threadIdx.x % lanes_per_row;
#pragma unroll
  for (int c = 0; c < per_thread; c++)
    share[c] = c * lanes_per_row + part == row;
#pragma unroll
  for (int group = per_thread - 1; group >= 0; group--)
#pragma unroll 1
    for (int owner = lanes_per_row - 1; owner >= 0; owner--) {
      const T finished = __shfl_sync(whole_warp, share[group], owner, lanes_per_row);
#pragma unroll
      for (int c = group; c >= 0; c--)
        share[c] -= finished * below[group * lanes_per_row + owner][c * lanes_per_row + part];
    }
}

// An upper triangle is a lower one read backwards, so with a Step of −1 the three arrays start at
// their last elements.
template <int Step, class T>
__global__ void __launch_bounds__(threads, 2)
    solve(Matrix<const T> A, Diagonal diagonal, const T* b, T* x, Mailbox<T> mailbox,
          unsigned* tickets) {
  __shared__ T below[band][band], known[2][band], rest_of_band[band];
  const int row = threadIdx.x / lanes_per_row, part = threadIdx.x % lanes_per_row;
  const Index first = Index{take_ticket(tickets)} * band, i = first + row;
  const bool exists = i < A.rows();
  const T* const own_row = A[Step * (exists ? i : first)];
  const auto prefetch = [&](Index j) {
    if (j < first) prefetch_to_l2(own_row + Step * (j + part * per_thread));
  };

  // Each row is divided by its diagonal element.
  T tile[per_thread], inverse[per_thread];
#pragma unroll
  for (int c = 0; c < per_thread; c++) {
    const int col = c * lanes_per_row + part;
    tile[c] = exists && col < row ? own_row[Step * (first + col)] : T(0);
  }
  T rest = exists ? b[Step * i] : T(0);
  for (int ahead = 0; ahead < tiles_ahead; ahead++)
    prefetch(ahead * band);
  const T scale = exists && diagonal == Diagonal::stored ? 1 / own_row[Step * i] : T(1);
#pragma unroll
  for (int c = 0; c < per_thread; c++)
    below[row][c * lanes_per_row + part] = scale * tile[c];
  __syncthreads();
  invert(below, inverse);

  for (Index j = 0; j < first; j += band) {
#pragma unroll
    for (int c = 0; c < per_thread; c++)
      tile[c] = __ldg(own_row + Step * (j + c * lanes_per_row + part));
    prefetch(j + tiles_ahead * band);
    T* const of_band = known[j / band % 2];
    if (threadIdx.x < band) of_band[threadIdx.x] = mailbox.collect(j + threadIdx.x);
    __syncthreads();
    rest -= row_product(tile, of_band);
  }

  if (part == 0) rest_of_band[row] = exists ? scale * rest : T(0);
  __syncthreads();
  const T solved = row_product(inverse, rest_of_band);
  if (part == 0 && exists) {
    mailbox.post(i, solved);
    x[Step * i] = solved;
  }
}

}  // namespace triangular

/// x ← A⁻¹b, reading only that triangle of A. `x` may be `b`.
template <Triangle Part, class T>
void triangular_solve(Context& gpu, Matrix<const T> A, Diagonal diagonal, Vector<const T> b,
                      Vector<T> x) {
  using namespace triangular;
  using Word = typename Mailbox<T>::Word;
  constexpr int step = Part == Triangle::lower ? 1 : -1;
  const Index n = A.rows(), start = step > 0 ? 0 : n - 1;
  const Index mailbox_counters = n * sizeof(Word) / 4;
  unsigned* const counters = gpu.counters(mailbox_counters + 1).data();
  solve<step><<<blocks(n, band), threads>>>(
      A.block(start, start, n, n), diagonal, &b[start], &x[start],
      Mailbox<T>{reinterpret_cast<Word*>(counters)}, counters + mailbox_counters);
}

}  // namespace cuda
