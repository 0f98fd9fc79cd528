// The lines of a sweep are independent, so threads share out the columns, and then the rows.
#include "line_solver.hpp"
#include "openmp/variant.hpp"
#include "problem.hpp"

template <class T> void adi(Adi<T> p, openmp::Context& cpu) {
  const Index n = p.u.rows();
  auto v = cpu.scratch<T>(n, n), P = cpu.scratch<T>(n, n), Q = cpu.scratch<T>(n, n);
#pragma omp parallel
  for (Index step = 0; step < p.steps; step++) {
#pragma omp for
    for (Index j = 1; j < n - 1; j++)
      solve_line(column_weights(p), &p.u[0][j], &v[0][j], &P[0][j], &Q[0][j], n, n, 1);
#pragma omp for
    for (Index i = 1; i < n - 1; i++)
      solve_line(row_weights(p), v[i], p.u[i], P[i], Q[i], n, 1, n);
  }
}
POLYBENCH_VARIANT(openmp, adi);
