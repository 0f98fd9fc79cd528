// An element of C is two dot products of a row of A with a row of B. The rows of a triangle differ
// in length, so threads take them one at a time.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void syr2k(Syr2k<T> p) {
#pragma omp parallel for schedule(dynamic)
  for (Index i = 0; i < p.C.rows(); i++)
    for (Index j = 0; j <= i; j++) {
      T sum = 0;
#pragma omp simd reduction(+ : sum)
      for (Index k = 0; k < p.A.cols(); k++)
        sum += p.A[i][k] * p.B[j][k] + p.B[i][k] * p.A[j][k];
      p.C[i][j] = p.alpha * sum + p.beta * p.C[i][j];
    }
}
POLYBENCH_VARIANT(openmp, syr2k);
