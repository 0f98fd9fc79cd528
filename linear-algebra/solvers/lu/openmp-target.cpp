// Gaussian elimination, with one loop nest a pivot. All threads of a row need its multiplier, so
// each works it out, and the multipliers are stored last.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void lu(Lu<T> p) {
  const Index n = p.A.rows();
  T* A = p.A.data();
#pragma omp target data map(tofrom : A[0 : n * n])
  {
    for (Index k = 0; k < n - 1; k++) {
#pragma omp target teams distribute parallel for collapse(2)
      for (Index i = k + 1; i < n; i++)
        for (Index j = k + 1; j < n; j++)
          A[i * n + j] -= A[i * n + k] / A[k * n + k] * A[k * n + j];
    }
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < n * n; cell++) {
      const Index i = cell / n, k = cell % n;
      if (k < i) A[i * n + k] /= A[k * n + k];
    }
  }
}

POLYBENCH_VARIANT(offload, lu);
