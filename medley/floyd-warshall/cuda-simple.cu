// One thread a cell and one launch a pivot. No entry is negative, so the pivot's row and column
// cannot improve: storing only improvements means that nobody writes what other threads read.
#include "cuda/variant.cuh"
#include "problem.hpp"

template <class T> __global__ void relax(Matrix<T> path, Index k) {
  const auto [i, j] = cuda::tile_cell(path.cols());
  if (i >= path.rows() || j >= path.cols()) return;
  const T through_pivot = path[i][k] + path[k][j];
  if (through_pivot < path[i][j]) path[i][j] = through_pivot;
}

template <class T> void floyd_warshall(FloydWarshall<T> p) {
  const Index n = p.path.rows();
  for (Index k = 0; k < n; k++)
    relax<<<cuda::tiles(n, n), cuda::tile_threads>>>(p.path, k);
}
POLYBENCH_VARIANT(cuda, floyd_warshall);
