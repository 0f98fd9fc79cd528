// One thread an element of C. Neighbouring threads take neighbouring columns, so they read B and
// write C in whole lines.
//
// The two loops are written as one, because GCC uses the lanes of a warp only for a `simd` loop
// without `collapse`.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void gemm(Gemm<T> p) {
  const Index ni = p.C.rows(), nj = p.C.cols(), nk = p.A.cols();
  const T alpha = p.alpha, beta = p.beta, *A = p.A.data(), *B = p.B.data();
  T* C = p.C.data();
#pragma omp target data map(to : A[0 : ni * nk], B[0 : nk * nj]) map(tofrom : C[0 : ni * nj])
  {
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < ni * nj; cell++) {
      const Index i = cell / nj, j = cell % nj;
      T sum = 0;
      for (Index k = 0; k < nk; k++)
        sum += A[i * nk + k] * B[k * nj + j];
      C[i * nj + j] = alpha * sum + beta * C[i * nj + j];
    }
  }
}

POLYBENCH_VARIANT(offload, gemm);
