// Two passes over A. In the second, each thread owns a band of columns, so no two add to one s[j].
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void bicg(Bicg<T> p, openmp::Context& cpu) {
  const Index n = p.A.rows(), m = p.A.cols();

#pragma omp parallel for
  for (Index i = 0; i < n; i++) {
    T sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index j = 0; j < m; j++)
      sum += p.A[i][j] * p.p[j];
    p.q[i] = sum;
  }

  const Index band = ceil_div(m, cpu.threads());
#pragma omp parallel for
  for (Index first = 0; first < m; first += band) {
    const Index last = std::min(first + band, m);
    for (Index j = first; j < last; j++)
      p.s[j] = 0;
    for (Index i = 0; i < n; i++)
      for (Index j = first; j < last; j++)
        p.s[j] += p.r[i] * p.A[i][j];
  }
}
POLYBENCH_VARIANT(openmp, bicg);
