// One thread an element of B. Others overwrite the column that it needs, so all read a copy.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void trmm(Trmm<T> p, offload::Context& gpu) {
  const Index m = p.B.rows(), n = p.B.cols();
  const T alpha = p.alpha, *A = p.A.data();
  T *B = p.B.data(), *old_B = gpu.scratch<T>(m, n).data();
#pragma omp target data map(to : A[0 : m * m]) map(tofrom : B[0 : m * n]) \
    map(alloc : old_B[0 : m * n])
  {
#pragma omp target teams distribute parallel for simd
    for (Index at = 0; at < m * n; at++)
      old_B[at] = B[at];
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < m * n; cell++) {
      const Index i = cell / n, j = cell % n;
      T sum = old_B[i * n + j];
      for (Index k = i + 1; k < m; k++)
        sum += A[k * m + i] * old_B[k * n + j];
      B[i * n + j] = alpha * sum;
    }
  }
}

POLYBENCH_VARIANT(offload, trmm);
