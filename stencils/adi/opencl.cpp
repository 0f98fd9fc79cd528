// Limited by the recurrence along each line. Its pivots are the same for all lines and steps, so
// they are found once. An item solves a column, and the rows are solved as the columns of the
// transpose.
#include "line_solver.hpp"
#include "opencl/transpose.hpp"
#include "problem.hpp"

template <class T> void adi(Adi<T> p, opencl::Context& gpu) {
  const opencl::Program program = gpu.program<T>();
  const opencl::Transposer<T> transpose(gpu);
  const Index n = p.u.rows();
  if (n < 3) return;
  const auto solved = gpu.scratch<T>(n, n), turned = gpu.scratch<T>(n, n),
             inverse_pivots = gpu.scratch<T>(2, n);
  const Weights<T> weights[] = {column_weights(p), row_weights(p)};
  const Matrix<T> grids[] = {p.u, turned};
  for (const int half : {0, 1})
    program.launch("find_pivots", {1, 1}, weights[half], inverse_pivots.row(half));
  for (Index step = 0; step < p.steps; step++)
    for (const int half : {0, 1}) {
      program.launch("solve_columns", opencl::items(n - 2, 32), weights[half],
                     inverse_pivots.row(half), grids[half], solved);
      transpose(solved.block(0, 1, n, n - 2), grids[1 - half].block(1, 0, n - 2, n));
    }
}
POLYBENCH_VARIANT(opencl, adi);
