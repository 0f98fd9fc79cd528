// Threads share out the rows for each pivot. No entry is negative, so the pivot's own row cannot
// improve: leaving it out means that nobody writes the one row that all threads read.
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void floyd_warshall(FloydWarshall<T> p) {
  const Index n = p.path.rows();
#pragma omp parallel
  for (Index k = 0; k < n; k++) {
#pragma omp for
    for (Index i = 0; i < n; i++) {
      if (i == k) continue;
      const T to_pivot = p.path[i][k];
      for (Index j = 0; j < n; j++)
        p.path[i][j] = std::min(p.path[i][j], to_pivot + p.path[k][j]);
    }
  }
}
POLYBENCH_VARIANT(openmp, floyd_warshall);
