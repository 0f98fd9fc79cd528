// Limited by the chain of diagonals, each of which is a launch. A transposed copy of the table lets
// the items that share a cell read a column as a row.
#include "opencl/variant.hpp"
#include "problem.hpp"

template <class T> void nussinov(Nussinov<T> p, opencl::Context& gpu) {
  const opencl::Program program = gpu.program<T>();
  const Index n = p.seq.size();
  const auto turned = gpu.scratch<T>(n, n);
  gpu.copy(p.table, turned);
  for (Index span = 1; span < n; span++)
    program.launch("fill_diagonal", {ceil_div(n - span, 8), 32, 8}, p.seq, p.table, turned, span);
}
POLYBENCH_VARIANT(opencl, nussinov);
