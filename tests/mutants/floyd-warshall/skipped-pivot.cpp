// Leaves out the middle pivot.
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void floyd_warshall(FloydWarshall<T> p) {
  const Index n = p.path.rows();
  for (Index k = 0; k < n; k++) {
    if (k == n / 2) continue;
    for (Index i = 0; i < n; i++)
      for (Index j = 0; j < n; j++)
        p.path[i][j] = std::min(p.path[i][j], p.path[i][k] + p.path[k][j]);
  }
}
POLYBENCH_VARIANT(seq, floyd_warshall);
