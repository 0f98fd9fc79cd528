// Limited by memory, and at LARGE by the start and end of a launch. So one launch reads both
// matrices, with enough loads under way in each thread to keep the memory busy.
#include "cuda/clear.cuh"
#include "cuda/row_dots.cuh"
#include "problem.hpp"

template <int Threads, int Batch, class T> __global__ void __launch_bounds__(Threads, 1280 / Threads) both_rows(Gesummv<T> p, int ahead) {
  const T *a = p.A[blockIdx.x], *b = p.B[blockIdx.x];
  if (ahead && threadIdx.x < 2) cuda::prefetch_span(threadIdx.x ? a : b, p.x.size());
  const T sum = cuda::row_dot<Threads, Batch>([&](Index j) { return p.alpha * __ldcs(a + j) + p.beta * __ldcs(b + j); }, p.x);
  if (threadIdx.x == 0) p.y[blockIdx.x] = sum;
}

template <class T> void gesummv(Gesummv<T> p, cuda::Context& gpu) {
  const int ahead = gpu.knob("ahead", {0, 1});
  const int shape = gpu.knob("shape", {0, 1, 2, 3});
  if (shape == 0) both_rows<128, 4><<<p.A.rows(), 128>>>(p, ahead);
  if (shape == 1) both_rows<128, 6><<<p.A.rows(), 128>>>(p, ahead);
  if (shape == 2) both_rows<256, 4><<<p.A.rows(), 256>>>(p, ahead);
  if (shape == 3) both_rows<64, 8><<<p.A.rows(), 64>>>(p, ahead);
}
POLYBENCH_VARIANT(cuda, gesummv);
