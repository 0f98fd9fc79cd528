// One thread solves each column, and then each row. The grid stays on the GPU for all steps. There
// are few lines, and small teams spread them over the whole GPU.
#include "line_solver.hpp"
#include "offload/variant.hpp"
#include "problem.hpp"

template <class T>
void solve_lines(Weights<T> weights, const T* from, T* to, T* P, T* Q, Index n, Index along,
                 Index across) {
  // A struct would be copied to the GPU at each launch. Numbers travel with the launch.
  const T weight_along = weights.along, weight_across = weights.across;
#pragma omp target teams distribute parallel for thread_limit(32)
  for (Index line = 1; line < n - 1; line++) {
    const Index at = line * across;
    solve_line<T>({weight_along, weight_across}, from + at, to + at, P + at, Q + at, n, along,
                  across);
  }
}

template <class T> void adi(Adi<T> p, offload::Context& gpu) {
  const Index n = p.u.rows();
  T *u = p.u.data(), *v = gpu.scratch<T>(n, n).data();
  T *P = gpu.scratch<T>(n, n).data(), *Q = gpu.scratch<T>(n, n).data();
#pragma omp target data map(tofrom : u[0 : n * n]) \
    map(alloc : v[0 : n * n], P[0 : n * n], Q[0 : n * n])
  for (Index step = 0; step < p.steps; step++) {
    solve_lines(column_weights(p), u, v, P, Q, n, n, 1);
    solve_lines(row_weights(p), v, u, P, Q, n, 1, n);
  }
}

POLYBENCH_VARIANT(offload, adi);
