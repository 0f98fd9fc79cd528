// One thread a cell and one loop nest a pivot. No entry is negative, so the pivot's row and column
// cannot improve: storing only improvements means that nobody writes what other threads read.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void floyd_warshall(FloydWarshall<T> p) {
  const Index n = p.path.rows();
  T* path = p.path.data();
#pragma omp target data map(tofrom : path[0 : n * n])
  for (Index k = 0; k < n; k++) {
#pragma omp target teams distribute parallel for simd
    for (Index cell = 0; cell < n * n; cell++) {
      const Index i = cell / n, j = cell % n;
      const T through_pivot = path[i * n + k] + path[k * n + j];
      if (through_pivot < path[i * n + j]) path[i * n + j] = through_pivot;
    }
  }
}

POLYBENCH_VARIANT(offload, floyd_warshall);
