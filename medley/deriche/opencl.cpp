// Limited by the recurrence along each line. An item filters a column, so neighbours read
// neighbouring cells, and the rows are filtered as the columns of the transpose.
#include "filter.hpp"
#include "opencl/transpose.hpp"
#include "problem.hpp"

template <class T> void deriche(Deriche<T> p, opencl::Context& gpu) {
  const opencl::Program program = gpu.program<T>();
  const opencl::Transposer<T> transpose(gpu);
  const Index w = p.imgIn.rows(), h = p.imgIn.cols();
  const Filter<T> filter(p.alpha);
  const auto turned = gpu.scratch<T>(h, w), filtered = gpu.scratch<T>(h, w),
             rows_done = gpu.scratch<T>(w, h);
  transpose(p.imgIn, turned);
  program.launch("filter_columns", opencl::items(w, 32), filter, turned, filtered);
  transpose(filtered, rows_done);
  program.launch("filter_columns", opencl::items(h, 32), filter, rows_done, p.imgOut);
}
POLYBENCH_VARIANT(opencl, deriche);
