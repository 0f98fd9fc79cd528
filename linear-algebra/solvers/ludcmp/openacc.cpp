// Gaussian elimination, with the right-hand side as column n. Each thread works out its row's
// multiplier, and those are stored last. Then one gang substitutes backwards.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void ludcmp(Ludcmp<T> p) {
  const Index n = p.A.rows();
  const T* b = p.b.data();
  T *A = p.A.data(), *x = p.x.data();
#pragma acc data copyin(b[0 : n]) copy(A[0 : n * n]) copyout(x[0 : n])
  {
#pragma acc parallel loop
    for (Index i = 0; i < n; i++)
      x[i] = b[i];
    for (Index k = 0; k < n - 1; k++) {
#pragma acc parallel loop collapse(2)
      for (Index i = k + 1; i < n; i++)
        for (Index j = k + 1; j < n + 1; j++) {
          const T multiplier = A[i * n + k] / A[k * n + k];
          if (j < n)
            A[i * n + j] -= multiplier * A[k * n + j];
          else
            x[i] -= multiplier * x[k];
        }
    }
#pragma acc parallel loop collapse(2)
    for (Index i = 0; i < n; i++)
      for (Index k = 0; k < n; k++)
        if (k < i) A[i * n + k] /= A[k * n + k];
#pragma acc parallel num_gangs(1) vector_length(128)
    for (Index i = n - 1; i >= 0; i--) {
      T sum = 0;
#pragma acc loop vector reduction(+ : sum)
      for (Index j = i + 1; j < n; j++)
        sum += A[i * n + j] * x[j];
      x[i] = (x[i] - sum) / A[i * n + i];
    }
  }
}

POLYBENCH_VARIANT(offload, ludcmp);
