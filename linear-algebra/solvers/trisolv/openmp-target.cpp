// Each x[i] needs all before it, so rows go in bands. One team a row takes off what earlier bands
// give, and then one thread solves the small triangle on the diagonal.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void trisolv(Trisolv<T> p) {
  const Index n = p.L.rows(), band = 16;
  const T *L = p.L.data(), *b = p.b.data();
  T* x = p.x.data();
#pragma omp target data map(to : L[0 : n * n], b[0 : n]) map(from : x[0 : n])
  for (Index first = 0; first < n; first += band) {
    const Index end = first + band < n ? first + band : n;
#pragma omp target teams distribute
    for (Index i = first; i < end; i++) {
      T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
      for (Index j = 0; j < first; j++)
        sum += L[i * n + j] * x[j];
      x[i] = b[i] - sum;
    }
#pragma omp target
    for (Index i = first; i < end; i++) {
      T rest = x[i];
      for (Index j = first; j < i; j++)
        rest -= L[i * n + j] * x[j];
      x[i] = rest / L[i * n + i];
    }
  }
}

POLYBENCH_VARIANT(offload, trisolv);
