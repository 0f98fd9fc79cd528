// Two passes over A. In the second, each thread owns a band of columns, so no two add to one y[j].
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void atax(Atax<T> p, openmp::Context& cpu) {
  const Index m = p.A.rows(), n = p.A.cols();
  auto tmp = cpu.scratch<T>(m);

#pragma omp parallel for
  for (Index i = 0; i < m; i++) {
    T sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index j = 0; j < n; j++)
      sum += p.A[i][j] * p.x[j];
    tmp[i] = sum;
  }

  const Index band = ceil_div(n, cpu.threads());
#pragma omp parallel for
  for (Index first = 0; first < n; first += band) {
    const Index last = std::min(first + band, n);
    for (Index j = first; j < last; j++)
      p.y[j] = 0;
    for (Index i = 0; i < m; i++)
      for (Index j = first; j < last; j++)
        p.y[j] += p.A[i][j] * tmp[i];
  }
}
POLYBENCH_VARIANT(openmp, atax);
