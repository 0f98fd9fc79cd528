// A stretch depends only on shorter ones, so threads share out one diagonal of the table at a time.
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void nussinov(Nussinov<T> p) {
  const Index n = p.seq.size();
#pragma omp parallel
  for (Index span = 1; span < n; span++) {
#pragma omp for
    for (Index i = 0; i < n - span; i++) {
      const Index j = i + span;
      T best = p.table[i + 1][j - 1] + (span > 1 && p.seq[i] + p.seq[j] == 3);
      // The first and the last split leave one end unpaired.
      for (Index k = i; k < j; k++)
        best = std::max(best, p.table[i][k] + p.table[k + 1][j]);
      p.table[i][j] = best;
    }
  }
}
POLYBENCH_VARIANT(openmp, nussinov);
