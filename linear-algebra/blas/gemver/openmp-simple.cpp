// Three passes over A. In the second, each thread owns a band of columns, so no two add to one
// x[j].
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void gemver(Gemver<T> p, openmp::Context& cpu) {
  const Index n = p.A.rows();

#pragma omp parallel for
  for (Index i = 0; i < n; i++)
    for (Index j = 0; j < n; j++)
      p.A[i][j] += p.u1[i] * p.v1[j] + p.u2[i] * p.v2[j];

  const Index band = ceil_div(n, cpu.threads());
#pragma omp parallel for
  for (Index first = 0; first < n; first += band) {
    const Index last = std::min(first + band, n);
    for (Index i = 0; i < n; i++)
      for (Index j = first; j < last; j++)
        p.x[j] += p.beta * p.y[i] * p.A[i][j];
    for (Index j = first; j < last; j++)
      p.x[j] += p.z[j];
  }

#pragma omp parallel for
  for (Index i = 0; i < n; i++) {
    T sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index j = 0; j < n; j++)
      sum += p.A[i][j] * p.x[j];
    p.w[i] += p.alpha * sum;
  }
}
POLYBENCH_VARIANT(openmp, gemver);
