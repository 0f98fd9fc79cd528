// The two outer products are one matrix product of depth two, which passes over A once and not
// twice.
#include "cuda/cublas.cuh"
#include "problem.hpp"

// One launch in place of four copies and an axpy.
template <class T> __global__ void prepare_vectors(Gemver<T> p, Matrix<T> U, Matrix<T> V) {
  const Index i = cuda::global_x();
  if (i >= p.A.rows()) return;
  U[0][i] = p.u1[i];
  U[1][i] = p.u2[i];
  V[0][i] = p.v1[i];
  V[1][i] = p.v2[i];
  p.x[i] += p.z[i];
}

template <class T> void gemver(Gemver<T> p, cuda::Context& gpu) {
  const Index n = p.A.rows();
  const auto U = gpu.scratch<T>(2, n), V = gpu.scratch<T>(2, n);
  prepare_vectors<<<cuda::blocks(n, 256), 256>>>(p, U, V);
  cublas::gemm<T>(gpu, 1, transposed(U), V, 1, p.A);
  cublas::gemv<T>(gpu, p.beta, transposed(p.A), p.y, 1, p.x);
  cublas::gemv<T>(gpu, p.alpha, p.A, p.x, 1, p.w);
}
POLYBENCH_VARIANT(cuda, gemver);
