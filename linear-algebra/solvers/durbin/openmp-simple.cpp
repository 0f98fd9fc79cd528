// Each step needs the one before, so only the loops within a step are parallel. An element and its
// mirror image are updated together, which needs no second array.
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void durbin(Durbin<T> p) {
  T error = 1;
  for (Index k = 0; k < p.r.size(); k++) {
    T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (Index i = 0; i < k; i++)
      sum += p.r[k - i - 1] * p.y[i];
    const T reflection = -(p.r[k] + sum) / error;

#pragma omp parallel for
    for (Index i = 0; i < (k + 1) / 2; i++) {
      const T low = p.y[i], high = p.y[k - i - 1];
      p.y[i] = low + reflection * high;
      p.y[k - i - 1] = high + reflection * low;
    }
    p.y[k] = reflection;
    error *= 1 - reflection * reflection;
  }
}
POLYBENCH_VARIANT(openmp, durbin);
