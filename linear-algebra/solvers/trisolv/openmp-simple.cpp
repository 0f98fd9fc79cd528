// Each x[i] needs all before it, so rows go in blocks. The threads share the part of a block that
// needs only earlier blocks, and one thread finishes the small triangle on the diagonal.
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void trisolv(Trisolv<T> p) {
  const Index n = p.L.rows(), block = 64;
  for (Index first = 0; first < n; first += block) {
    const Index last = std::min(first + block, n);
#pragma omp parallel for
    for (Index i = first; i < last; i++) {
      T sum = 0;
#pragma omp simd reduction(+ : sum)
      for (Index j = 0; j < first; j++)
        sum += p.L[i][j] * p.x[j];
      p.x[i] = p.b[i] - sum;
    }
    for (Index i = first; i < last; i++) {
      for (Index j = first; j < i; j++)
        p.x[i] -= p.L[i][j] * p.x[j];
      p.x[i] /= p.L[i][i];
    }
  }
}
POLYBENCH_VARIANT(openmp, trisolv);
