// Column by column. One team takes from each entry what the finished columns contribute to it, and
// then the column is scaled. No later column reads the diagonal, so its roots are stored last.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void cholesky(Cholesky<T> p) {
  const Index n = p.A.rows();
  T* A = p.A.data();
#pragma omp target data map(tofrom : A[0 : n * n])
  {
    for (Index j = 0; j < n; j++) {
#pragma omp target teams distribute
      for (Index i = j; i < n; i++) {
        T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
        for (Index k = 0; k < j; k++)
          sum += A[i * n + k] * A[j * n + k];
        A[i * n + j] -= sum;
      }
#pragma omp target teams distribute parallel for simd
      for (Index i = j + 1; i < n; i++)
        A[i * n + j] /= std::sqrt(A[j * n + j]);
    }
#pragma omp target teams distribute parallel for simd
    for (Index j = 0; j < n; j++)
      A[j * n + j] = std::sqrt(A[j * n + j]);
  }
}

POLYBENCH_VARIANT(offload, cholesky);
