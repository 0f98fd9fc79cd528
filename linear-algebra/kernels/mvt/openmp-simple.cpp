// Two passes over A. In the second, each thread owns a band of columns, so no two add to one x2[j].
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void mvt(Mvt<T> p, openmp::Context& cpu) {
  const Index n = p.A.rows();

#pragma omp parallel for
  for (Index i = 0; i < n; i++) {
    T sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index j = 0; j < n; j++)
      sum += p.A[i][j] * p.y_1[j];
    p.x1[i] += sum;
  }

  const Index band = ceil_div(n, cpu.threads());
#pragma omp parallel for
  for (Index first = 0; first < n; first += band) {
    const Index last = std::min(first + band, n);
    for (Index i = 0; i < n; i++)
      for (Index j = first; j < last; j++)
        p.x2[j] += p.A[i][j] * p.y_2[i];
  }
}
POLYBENCH_VARIANT(openmp, mvt);
