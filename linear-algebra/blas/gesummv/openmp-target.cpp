// One team a row, so that neighbouring threads read neighbouring elements.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void gesummv(Gesummv<T> p) {
  const Index n = p.A.rows();
  const T alpha = p.alpha, beta = p.beta, *A = p.A.data(), *B = p.B.data(), *x = p.x.data();
  T* y = p.y.data();
#pragma omp target data map(to : A[0 : n * n], B[0 : n * n], x[0 : n]) map(from : y[0 : n])
  {
#pragma omp target teams distribute
    for (Index i = 0; i < n; i++) {
      T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
      for (Index j = 0; j < n; j++)
        sum += (alpha * A[i * n + j] + beta * B[i * n + j]) * x[j];
      y[i] = sum;
    }
  }
}

POLYBENCH_VARIANT(offload, gesummv);
