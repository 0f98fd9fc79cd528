// Both products of a matrix in one pass over it: each row's dot product with x gives that row a
// weight, and the weighted rows add up to y. A row waits in registers between its two uses, while
// the next rows are already on their way from memory.
#pragma once

#include "cuda/late_clearing.cuh"

namespace cuda {
namespace two_sided {

constexpr int threads = 512, warps = threads / 32;

/// A thread's `Cols` columns of `Rows` rows.
template <class T, int Rows, int Cols> struct Batch {
  T at[Rows][Cols];

  __device__ void load(Matrix<const T> A, Index first, Index end) {
    const int cols = A.cols();
#pragma unroll
    for (int r = 0; r < Rows; r++)
#pragma unroll
      for (int c = 0; c < Cols; c++) {
        const int j = c * threads + threadIdx.x;
        at[r][c] = first + r < end && j < cols ? __ldcs(A[first + r] + j) : T(0);
      }
  }
};

template <class T, int Rows, int Cols, class Weigh>
__global__ void __launch_bounds__(threads, 1)
    one_pass(LateClearing<T> clearing, Matrix<const T> A, Vector<const T> x, Weigh weigh,
             Vector<T> y) {
  clearing.start();
  // Each thread uses only its own columns of these two.
  extern __shared__ double columns[];
  T* const own_x = reinterpret_cast<T*>(columns) + threadIdx.x;
  T* const own_y = own_x + Cols * threads;
  __shared__ T of_warp[2][Rows][warps];

  const Index begin = A.rows() * blockIdx.x / gridDim.x,
              end = A.rows() * (blockIdx.x + 1) / gridDim.x;
  Batch<T, Rows, Cols> even, odd;
  even.load(A, begin, end);
#pragma unroll
  for (int j = 0; j < Cols * threads; j += threads) {
    own_x[j] = j + threadIdx.x < x.size() ? x[j + threadIdx.x] : T(0);
    own_y[j] = 0;
  }

  const auto use = [&](const Batch<T, Rows, Cols>& batch, Index first, T(&partial)[Rows][warps]) {
    T dots[Rows] = {};
#pragma unroll
    for (int c = 0; c < Cols; c++)
#pragma unroll
      for (int r = 0; r < Rows; r++)
        dots[r] += batch.at[r][c] * own_x[c * threads];
#pragma unroll
    for (int r = 0; r < Rows; r++)
      if (const T sum = warp_sum(dots[r]); lane() == 0) partial[r][threadIdx.x / 32] = sum;
    __syncthreads();
    T weights[Rows];
#pragma unroll
    for (int r = 0; r < Rows; r++) {
      const T dot = warp_sum(lane() < warps ? partial[r][lane()] : T(0));
      weights[r] = first + r < end ? weigh(first + r, dot, threadIdx.x == 0) : T(0);
    }
#pragma unroll
    for (int c = 0; c < Cols; c++) {
      T sum = own_y[c * threads];
#pragma unroll
      for (int r = 0; r < Rows; r++)
        sum += weights[r] * batch.at[r][c];
      own_y[c * threads] = sum;
    }
  };
  for (Index first = begin; first < end; first += 2 * Rows) {
    odd.load(A, first + Rows, end);
    use(even, first, of_warp[0]);
    even.load(A, first + 2 * Rows, end);
    use(odd, first + Rows, of_warp[1]);
  }

  clearing.finish();
  __syncthreads();
#pragma unroll
  for (int j = 0; j < Cols * threads; j += threads)
    if (j + threadIdx.x < y.size()) atomicAdd(&y[j + threadIdx.x], own_y[j]);
}

// Rows too long for a block's registers take two passes.
template <class T, class Weigh>
__global__ void weigh_rows(Matrix<const T> A, Vector<const T> x, Weigh weigh, Vector<T> weights) {
  T dot = 0;
#pragma unroll 8
  for (Index j = threadIdx.x; j < A.cols(); j += threads)
    dot += A[blockIdx.x][j] * x[j];
  dot = block_sum(dot);
  if (threadIdx.x == 0) weights[blockIdx.x] = weigh(blockIdx.x, dot, true);
}

template <class T> __global__ void add_rows(Matrix<const T> A, Vector<T> weights, Vector<T> y) {
  const Index j = global_x();
  if (j >= A.cols()) return;
  T sum = 0;
#pragma unroll 8
  for (Index i = blockIdx.y; i < A.rows(); i += gridDim.y)
    sum += weights[i] * A[i][j];
  atomicAdd(&y[j], sum);
}

template <int Rows, int Cols, class T, class Weigh>
bool try_one_pass(Context& gpu, Matrix<const T> A, Vector<const T> x, Weigh weigh, Vector<T> y) {
  constexpr std::size_t shared_bytes = 2 * Cols * threads * sizeof(T);
  if (A.cols() > Cols * threads || shared_bytes + 4096 > gpu.shared_bytes_per_block()) return false;
  const auto kernel = one_pass<T, Rows, Cols, Weigh>;
  gpu.resident_blocks(kernel, threads, shared_bytes);
  const Index wanted = ceil_div(A.rows(), Rows), most = gpu.multiprocessors();
  const unsigned grid = wanted < most ? wanted : most;
  kernel<<<grid, threads, shared_bytes>>>({gpu, y}, A, x, weigh, y);
  return true;
}

}  // namespace two_sided

/// y ← Σᵢ weigh(i, A[i]·x, is_leader) · A[i]. Many threads weigh each row, and one of them is its
/// leader.
template <class T, class Weigh>
void two_sided_pass(Context& gpu, Matrix<const T> A, Vector<const T> x, Weigh weigh, Vector<T> y) {
  using namespace two_sided;
  if (try_one_pass<2, 5>(gpu, A, x, weigh, y) || try_one_pass<1, 26>(gpu, A, x, weigh, y)) return;
  const auto weights = gpu.scratch<T>(A.rows());
  const Index bands = ceil_div(A.rows(), 64);
  check(cudaMemsetAsync(y.data(), 0, y.size() * sizeof(T)));
  weigh_rows<<<A.rows(), threads>>>(A, x, weigh, weights);
  add_rows<<<dim3(blocks(A.cols(), threads), bands < 64 ? bands : 64), threads>>>(A, weights, y);
}

}  // namespace cuda
