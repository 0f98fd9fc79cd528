// Limited by the chain of waves. Cell (i, j) of step t needs only cells with a smaller 4t + 2i + j,
// so each value of that sum is one launch, over the rows that it reaches.
#include "opencl/variant.hpp"
#include "problem.hpp"

template <class T> void seidel_2d(Seidel2d<T> p, opencl::Context& gpu) {
  const opencl::Program program = gpu.program<T>();
  const Index inner = p.A.rows() - 2, length = 4 * (p.steps - 1) + inner;
  for (Index wave = 0; inner > 0 && wave < length + 2 * (inner - 1); wave++) {
    const Index top = wave < length ? 0 : (wave - length) / 2 + 1,
                end = std::min(inner, wave / 2 + 1);
    const Index steps_in_row = std::min(p.steps, ceil_div(inner, 4));
    program.launch("relax_wave", opencl::tiles(end - top, steps_in_row), p.A, p.steps, wave, top,
                   steps_in_row);
  }
}
POLYBENCH_VARIANT(opencl, seidel_2d);
