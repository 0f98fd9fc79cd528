// Limited by the chain of columns. On the transpose a column is a row, and one launch takes a
// finished one out of all the later ones and finishes the next.
#include "opencl/transpose.hpp"
#include "problem.hpp"

template <class T> void gramschmidt(Gramschmidt<T> p, opencl::Context& gpu) {
  const opencl::Program program = gpu.program<T>();
  const opencl::Transposer<T> transpose(gpu);
  const Index m = p.A.rows(), n = p.A.cols(), defined = m < n ? m : n;
  const auto columns = gpu.scratch<T>(n, m);
  transpose(p.A, columns);
  for (Index k = -1; k < defined; k++)
    program.launch("take_out", {k < 0 ? 1 : n - k - 1, 128}, columns, p.R, k);
  transpose(columns.block(0, 0, defined, m), p.Q);
}
POLYBENCH_VARIANT(opencl, gramschmidt);
