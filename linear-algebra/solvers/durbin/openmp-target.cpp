// Each step needs the one before and is short, so one team runs them all. An element and its mirror
// image are updated together, which needs no second array.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void durbin(Durbin<T> p) {
  const Index n = p.r.size();
  const T* r = p.r.data();
  T* y = p.y.data();
#pragma omp target data map(to : r[0 : n]) map(from : y[0 : n])
#pragma omp target teams num_teams(1)
  {
    T error = 1;
    for (Index k = 0; k < n; k++) {
      T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
      for (Index i = 0; i < k; i++)
        sum += r[k - i - 1] * y[i];
      const T reflection = -(r[k] + sum) / error;
#pragma omp parallel for simd
      for (Index i = 0; i < (k + 1) / 2; i++) {
        const T low = y[i], high = y[k - i - 1];
        y[i] = low + reflection * high;
        y[k - i - 1] = high + reflection * low;
      }
      y[k] = reflection;
      error *= 1 - reflection * reflection;
    }
  }
}

POLYBENCH_VARIANT(offload, durbin);
