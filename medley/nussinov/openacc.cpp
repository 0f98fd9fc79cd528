// One loop a diagonal and one gang a cell, whose threads share out the splits. A transposed copy of
// the table lets them read a column as a row.
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T> void nussinov(Nussinov<T> p, offload::Context& gpu) {
  const Index n = p.seq.size();
  const char* seq = p.seq.data();
  T *table = p.table.data(), *transpose = gpu.scratch<T>(n, n).data();
#pragma acc data copyin(seq[0 : n]) copy(table[0 : n * n]) create(transpose[0 : n * n])
  {
#pragma acc parallel loop
    for (Index i = 0; i < n; i++)
      transpose[i * n + i] = 0;
    for (Index span = 1; span < n; span++) {
#pragma acc parallel loop gang
      for (Index i = 0; i < n - span; i++) {
        const Index j = i + span;
        T best = table[(i + 1) * n + j - 1] + (span > 1 && seq[i] + seq[j] == 3);
// The first and the last split leave one end unpaired.
#pragma acc loop vector reduction(max : best)
        for (Index k = i; k < j; k++) {
          const T split = table[i * n + k] + transpose[j * n + k + 1];
          best = split > best ? split : best;
        }
        table[i * n + j] = transpose[j * n + i] = best;
      }
    }
  }
}

POLYBENCH_VARIANT(offload, nussinov);
