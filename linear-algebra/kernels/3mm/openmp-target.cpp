// One loop nest a product, and one thread an element. The first two products never leave the GPU.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T>
void multiply(const T* X, const T* Y, T* Z, Index rows, Index cols, Index depth) {
#pragma omp target teams distribute parallel for simd
  for (Index cell = 0; cell < rows * cols; cell++) {
    const Index i = cell / cols, j = cell % cols;
    T sum = 0;
    for (Index k = 0; k < depth; k++)
      sum += X[i * depth + k] * Y[k * cols + j];
    Z[i * cols + j] = sum;
  }
}

template <class T> void three_mm(ThreeMm<T> p, offload::Context& gpu) {
  const Index ni = p.A.rows(), nj = p.B.cols(), nk = p.A.cols(), nl = p.D.cols(), nm = p.C.cols();
  const T *A = p.A.data(), *B = p.B.data(), *C = p.C.data(), *D = p.D.data();
  T *E = gpu.scratch<T>(ni, nj).data(), *F = gpu.scratch<T>(nj, nl).data(), *G = p.G.data();
#pragma omp target data map(to : A[0 : ni * nk], B[0 : nk * nj], C[0 : nj * nm], D[0 : nm * nl]) \
    map(from : G[0 : ni * nl]) map(alloc : E[0 : ni * nj], F[0 : nj * nl])
  {
    multiply(A, B, E, ni, nj, nk);
    multiply(C, D, F, nj, nl, nm);
    multiply(E, F, G, ni, nl, nj);
  }
}

POLYBENCH_VARIANT(offload, three_mm);
