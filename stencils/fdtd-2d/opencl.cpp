// Limited by memory. An item works out the new electric values around its cell for itself, so a
// step is one launch, from one set of fields into another.
#include "opencl/variant.hpp"
#include "problem.hpp"

template <class T> void fdtd_2d(Fdtd2d<T> p, opencl::Context& gpu) {
  const opencl::Program program = gpu.program<T>();
  const Index rows = p.hz.rows(), cols = p.hz.cols();
  std::array from = {p.ex, p.ey, p.hz};
  std::array to = {gpu.scratch<T>(rows, cols), gpu.scratch<T>(rows, cols),
                   gpu.scratch<T>(rows, cols)};
  for (Index step = 0; step < p.fict.size(); step++) {
    program.launch("advance", opencl::tiles(rows, cols), p.fict, step, from[0], from[1], from[2],
                   to[0], to[1], to[2]);
    std::swap(from, to);
  }
  for (std::size_t field = 0; field < to.size() && p.fict.size() % 2 == 1; field++)
    gpu.copy(from[field], to[field]);
}
POLYBENCH_VARIANT(opencl, fdtd_2d);
