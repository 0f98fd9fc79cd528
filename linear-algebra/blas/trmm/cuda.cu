// Limited by arithmetic, but in place each row of B must wait for those above it. One short pass
// copies B, and A with its ones and zeros filled in. Then all tiles are independent, each starts
// at the diagonal, and the plan of the shared GEMM core evens out their different depths.
#include "cuda/gemm.cuh"
#include "problem.hpp"

constexpr int threads = 256, batch = 4;

/// to[j] ← value(j) for j < count, by a whole block, with several loads in flight.
template <class T, class Value> __device__ void fill_row(T* to, Index count, Value value) {
  for (Index first = threadIdx.x; first < count; first += batch * threads) {
    T values[batch];
#pragma unroll
    for (int b = 0; b < batch; b++)
      if (first + b * threads < count) values[b] = value(first + b * threads);
#pragma unroll
    for (int b = 0; b < batch; b++)
      if (first + b * threads < count) to[first + b * threads] = values[b];
  }
}

template <class T> __global__ void copy_operands(Trmm<T> p, Matrix<T> unit_A, Matrix<T> old_B) {
  cuda::await_earlier_kernel();
  const Index i = blockIdx.x;
  if (blockIdx.y == 0)
    fill_row(old_B[i], p.B.cols(), [&](Index j) { return p.B[i][j]; });
  else
    fill_row(unit_A[i], min(p.A.cols(), i + cuda::zeros_read),
             [&](Index j) { return j < i ? p.A[i][j] : T(j == i); });
}

template <class T> void trmm(Trmm<T> p, cuda::Context& gpu) {
  auto unit_A = gpu.scratch<T>(p.A.rows(), p.A.cols());
  auto old_B = gpu.scratch<T>(p.B.rows(), p.B.cols());
  copy_operands<<<dim3(p.A.rows(), 2), threads>>>(p, unit_A, old_B);
  cuda::multiply(
      gpu,
      cuda::Product<T, true>{
          .A = unit_A, .B = old_B, .output = {p.alpha, 0, p.B}, .a_is_upper_triangular = true});
}
POLYBENCH_VARIANT(cuda, trmm);
