// One launch a diagonal and one warp a cell, whose lanes share out the splits. A transposed copy
// of the table lets them read a column as a row.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void fill_diagonal(Nussinov<T> p, Matrix<T> transpose, Index span) {
  const Index i = cuda::global_x() / 32, j = i + span;
  if (j >= p.seq.size()) return;
  T best = p.table[i + 1][j - 1] + (span > 1 && p.seq[i] + p.seq[j] == 3);
  // The first and the last split leave one end unpaired.
  for (Index k = i + cuda::lane(); k < j; k += 32)
    best = max(best, p.table[i][k] + transpose[j][k + 1]);
  for (int distance = 16; distance > 0; distance /= 2)
    best = max(best, __shfl_xor_sync(cuda::whole_warp, best, distance));
  if (cuda::lane() == 0) p.table[i][j] = transpose[j][i] = best;
}

template <class T> void nussinov(Nussinov<T> p, cuda::Context& gpu) {
  const Index n = p.seq.size();
  auto transpose = gpu.scratch<T>(n, n);
  cuda::check(cudaMemsetAsync(transpose.data(), 0, transpose.size() * sizeof(T)));
  for (Index span = 1; span < n; span++)
    fill_diagonal<<<cuda::blocks(32 * (n - span), 256), 256>>>(p, transpose, span);
}
POLYBENCH_VARIANT(cuda, nussinov);
