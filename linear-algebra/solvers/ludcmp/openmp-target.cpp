// Gaussian elimination, with the right-hand side as column n. Each thread works out its row's
// multiplier, and those are stored last. Then one team substitutes backwards.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void ludcmp(Ludcmp<T> p) {
  const Index n = p.A.rows();
  const T* b = p.b.data();
  T *A = p.A.data(), *x = p.x.data();
#pragma omp target data map(to : b[0 : n]) map(tofrom : A[0 : n * n]) map(from : x[0 : n])
  {
#pragma omp target teams distribute parallel for simd
    for (Index i = 0; i < n; i++)
      x[i] = b[i];
    for (Index k = 0; k < n - 1; k++) {
#pragma omp target teams distribute parallel for collapse(2)
      for (Index i = k + 1; i < n; i++)
        for (Index j = k + 1; j < n + 1; j++) {
          const T multiplier = A[i * n + k] / A[k * n + k];
          if (j < n)
            A[i * n + j] -= multiplier * A[k * n + j];
          else
            x[i] -= multiplier * x[k];
        }
    }
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < n * n; cell++) {
      const Index i = cell / n, k = cell % n;
      if (k < i) A[i * n + k] /= A[k * n + k];
    }
#pragma omp target teams num_teams(1)
    for (Index i = n - 1; i >= 0; i--) {
      T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
      for (Index j = i + 1; j < n; j++)
        sum += A[i * n + j] * x[j];
      x[i] = (x[i] - sum) / A[i * n + i];
    }
  }
}

POLYBENCH_VARIANT(offload, ludcmp);
