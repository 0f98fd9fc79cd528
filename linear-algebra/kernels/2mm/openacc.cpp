// One loop nest a product, and one thread an element. The first product never leaves the GPU.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void two_mm(TwoMm<T> p, offload::Context& gpu) {
  const Index ni = p.A.rows(), nj = p.B.cols(), nk = p.A.cols(), nl = p.D.cols();
  const T alpha = p.alpha, beta = p.beta, *A = p.A.data(), *B = p.B.data(), *C = p.C.data();
  T *D = p.D.data(), *tmp = gpu.scratch<T>(ni, nj).data();
#pragma acc data copyin(A[0 : ni * nk], B[0 : nk * nj], C[0 : nj * nl]) copy(D[0 : ni * nl]) \
    create(tmp[0 : ni * nj])
  {
#pragma acc parallel loop collapse(2)
    for (Index i = 0; i < ni; i++)
      for (Index j = 0; j < nj; j++) {
        T sum = 0;
        for (Index k = 0; k < nk; k++)
          sum += A[i * nk + k] * B[k * nj + j];
        tmp[i * nj + j] = alpha * sum;
      }
#pragma acc parallel loop collapse(2)
    for (Index i = 0; i < ni; i++)
      for (Index j = 0; j < nl; j++) {
        T sum = 0;
        for (Index k = 0; k < nj; k++)
          sum += tmp[i * nj + k] * C[k * nl + j];
        D[i * nl + j] = sum + beta * D[i * nl + j];
      }
  }
}

POLYBENCH_VARIANT(offload, two_mm);
