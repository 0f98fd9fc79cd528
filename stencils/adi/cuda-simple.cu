// One thread solves a column, so a warp reads neighbouring cells. The rows are solved as the
// columns of the transpose.
#include "cuda/variant.cuh"
#include "line_solver.hpp"
#include "problem.hpp"
#include "transpose.cuh"

template <class T>
__global__ void solve_columns(Weights<T> w, Matrix<T> from, Matrix<T> to, Matrix<T> P,
                              Matrix<T> Q) {
  const Index j = 1 + cuda::global_x(), n = from.rows();
  if (j < n - 1) solve_line(w, &from[0][j], &to[0][j], &P[0][j], &Q[0][j], n, n, 1);
}

template <class T> void adi(Adi<T> p, cuda::Context& gpu) {
  const Index n = p.u.rows();
  if (n < 3) return;
  auto solved = gpu.scratch<T>(n, n), turned = gpu.scratch<T>(n, n);
  auto P = gpu.scratch<T>(n, n), Q = gpu.scratch<T>(n, n);
  const auto inner_columns = solved.block(0, 1, n, n - 2);
  const unsigned blocks = cuda::blocks(n - 2, 32);
  for (Index step = 0; step < p.steps; step++) {
    solve_columns<<<blocks, 32>>>(column_weights(p), p.u, solved, P, Q);
    cuda::transpose(inner_columns, turned.block(1, 0, n - 2, n));
    solve_columns<<<blocks, 32>>>(row_weights(p), turned, solved, P, Q);
    cuda::transpose(inner_columns, p.u.block(1, 0, n - 2, n));
  }
}
POLYBENCH_VARIANT(cuda, adi);
