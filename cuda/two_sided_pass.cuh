// Both products of a matrix in one pass over it: each row's dot product with x gives that row a
// weight, and the weighted rows add up to y. A row waits in registers between its two uses, while
// the next rows are already on their way from memory.
#pragma once

#include "cuda/clear.cuh"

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
    one_pass(Clear<T> clear, Matrix<const T> A, Vector<const T> x, Weigh weigh, Vector<T> y, int tail, T* partial, int ahead) {
  clear.start();
  // Each thread uses only its own columns of these two.
  extern __shared__ double columns[];
  T* const own_x = reinterpret_cast<T*>(columns) + threadIdx.x;
  T* const own_y = own_x + Cols * threads;
  __shared__ T of_warp[2][Rows][warps];

  const Index begin = A.rows() * blockIdx.x / gridDim.x,
              end = A.rows() * (blockIdx.x + 1) / gridDim.x;
  Batch<T, Rows, Cols> even, odd;
  even.load(A, begin, end);
  if (ahead && threadIdx.x >= 64 + Rows && threadIdx.x < 64 + ahead && begin + threadIdx.x - 64 < end) prefetch_span(A[begin + threadIdx.x - 64], A.cols());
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

  clear.finish();
#if __CUDA_ARCH__ >= 900
  if (tail == 2) asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
  __syncthreads();
  if (tail == 0) {
#pragma unroll
    for (int j = 0; j < Cols * threads; j += threads)
      if (j + threadIdx.x < y.size()) atomicAdd(&y[j + threadIdx.x], own_y[j]);
  }
#if __CUDA_ARCH__ >= 900
  if (tail == 2 && threadIdx.x == 0) {
    const unsigned from = __cvta_generic_to_shared(own_y), bytes = y.size() * sizeof(T) / 16 * 16;
    if constexpr (sizeof(T) == 8)
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f64 [%0], [%1], %2;" :: "l"(y.data()), "r"(from), "r"(bytes) : "memory");
    else
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], %2;" :: "l"(y.data()), "r"(from), "r"(bytes) : "memory");
    asm volatile("cp.async.bulk.commit_group;");
    asm volatile("cp.async.bulk.wait_group.read 0;");
  }
  if (tail == 3) {
    asm volatile("griddepcontrol.launch_dependents;");
#pragma unroll
    for (int j = 0; j < Cols * threads; j += threads)
      if (j + threadIdx.x < y.size()) partial[blockIdx.x * y.size() + j + threadIdx.x] = own_y[j];
  }
#endif
}

template <class T> __global__ void add_partial(const T* partial, int count, Vector<T> y) {
  __shared__ T sums[16][17];
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  const Index j = blockIdx.x * 16 + threadIdx.x % 16;
  T sum = 0, got[9];
#pragma unroll
  for (int k = 0; k < 9; k++) {
    const int i = threadIdx.x / 16 + 16 * k; got[k] = i < count && j < y.size() ? partial[i * y.size() + j] : 0; }
#pragma unroll
  for (int k = 0; k < 9; k++) sum += got[k];
  sums[threadIdx.x / 16][threadIdx.x % 16] = sum;
  __syncthreads();
  if (threadIdx.x >= 16 || j >= y.size()) return;
  for (int k = 1; k < 16; k++) sum += sums[k][threadIdx.x];
  y[j] = sum;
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
  if (A.cols() > Cols * threads || shared_bytes + 4096 > gpu.device().sharedMemPerBlockOptin)
    return false;
  const auto kernel = one_pass<T, Rows, Cols, Weigh>;
  gpu.resident_blocks(kernel, threads, shared_bytes);
  const Index wanted = ceil_div(A.rows(), Rows), most = gpu.multiprocessors();
  const unsigned grid = wanted < most ? wanted : most;
  const int tail = gpu.knob("tail", {0, 3});
  T* partial = gpu.scratch<T>(grid * y.size()).data();
  const int mode = gpu.knob("clear", {0, 1, 4});
  launch_cleared(gpu, Clear<T>{y, {}, tail == 3 ? 3 : mode, nullptr}, kernel, grid, threads, shared_bytes, A, x, weigh, y, tail, partial, gpu.knob("ahead", {0, 16}));
  if (tail == 3) launch_early(gpu, add_partial<T>, ceil_div(y.size(), 16), 256, 0, partial, grid, y);
  return true;
}

}  // namespace two_sided

/// y ← Σᵢ weigh(i, A[i]·x, is_leader) · A[i]. Many threads weigh each row, and one of them is its
/// leader.
template <class T, class Weigh>
void two_sided_pass(Context& gpu, Matrix<const T> A, Vector<const T> x, Weigh weigh, Vector<T> y) {
  using namespace two_sided;
  if (gpu.knob("shape", {0, 1}) && try_one_pass<2, 5>(gpu, A, x, weigh, y)) return;
 if (try_one_pass<4, 5>(gpu, A, x, weigh, y) || try_one_pass<1, 26>(gpu, A, x, weigh, y))
    return;
  const auto weights = gpu.scratch<T>(A.rows());
  const Index bands = ceil_div(A.rows(), 64);
  check(cudaMemsetAsync(y.data(), 0, y.size() * sizeof(T)));
  weigh_rows<<<A.rows(), threads>>>(A, x, weigh, weights);
  add_rows<<<dim3(blocks(A.cols(), threads), bands < 64 ? bands : 64), threads>>>(A, weights, y);
}

}  // namespace cuda
