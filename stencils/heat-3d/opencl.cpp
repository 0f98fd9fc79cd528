// Limited by loads. An item goes through a strip of planes, with the cells before and after its own
// in registers. A sweep is one launch.
#include "opencl/variant.hpp"
#include "problem.hpp"

template <class T> void heat_3d(Heat3d<T> p, opencl::Context& gpu) {
  const opencl::Program program = gpu.program<T>();
  const Index n = p.A.rows(), strip = gpu.knob("strip", {8, 2, 32});
  const opencl::Groups groups = opencl::tiles(ceil_div(n - 2, strip) * n, n);
  for (Index step = 0; step < p.steps; step++) {
    program.launch("sweep", groups, p.A, p.B, strip);
    program.launch("sweep", groups, p.B, p.A, strip);
  }
}
POLYBENCH_VARIANT(opencl, heat_3d);
