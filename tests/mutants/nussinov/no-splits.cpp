// Lacks the k loop, so it never splits a stretch in two.
#include <algorithm>

#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void nussinov(Nussinov<T> p) {
  const Index n = p.seq.size();
  for (Index i = n - 1; i >= 0; i--)
    for (Index j = i + 1; j < n; j++) {
      const T paired = p.table[i + 1][j - 1] + (j - i > 1 && p.seq[i] + p.seq[j] == 3);
      p.table[i][j] = std::max({p.table[i][j - 1], p.table[i + 1][j], paired});
    }
}
POLYBENCH_VARIANT(seq, nussinov);
