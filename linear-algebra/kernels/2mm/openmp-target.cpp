// One loop nest a product, and one thread an element. The first product never leaves the GPU.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void two_mm(TwoMm<T> p, offload::Context& gpu) {
  const Index ni = p.A.rows(), nj = p.B.cols(), nk = p.A.cols(), nl = p.D.cols();
  const T alpha = p.alpha, beta = p.beta, *A = p.A.data(), *B = p.B.data(), *C = p.C.data();
  T *D = p.D.data(), *tmp = gpu.scratch<T>(ni, nj).data();
#pragma omp target data map(to : A[0 : ni * nk], B[0 : nk * nj], C[0 : nj * nl]) \
    map(tofrom : D[0 : ni * nl]) map(alloc : tmp[0 : ni * nj])
  {
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < ni * nj; cell++) {
      const Index i = cell / nj, j = cell % nj;
      T sum = 0;
      for (Index k = 0; k < nk; k++)
        sum += A[i * nk + k] * B[k * nj + j];
      tmp[i * nj + j] = alpha * sum;
    }
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < ni * nl; cell++) {
      const Index i = cell / nl, j = cell % nl;
      T sum = 0;
      for (Index k = 0; k < nj; k++)
        sum += tmp[i * nj + k] * C[k * nl + j];
      D[i * nl + j] = sum + beta * D[i * nl + j];
    }
  }
}

POLYBENCH_VARIANT(offload, two_mm);
