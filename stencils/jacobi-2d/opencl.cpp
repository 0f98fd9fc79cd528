// Limited by memory. A group takes a few steps on a tile in local memory, and repeats some of its
// neighbours' work instead of waiting for them.
#include "opencl/variant.hpp"
#include "problem.hpp"

template <class T> void jacobi_2d(Jacobi2d<T> p, opencl::Context& gpu) {
  constexpr Index rows = 40, cols = 48;
  const opencl::Program program = gpu.program<T>({{"ROWS", rows}, {"COLS", cols}});
  const Index n = p.A.rows(), depth = gpu.knob("depth", {2, 1, 3});
  Matrix<T> from = p.A, to = gpu.scratch<T>(n, n);
  for (Index done = 0; done < p.steps; done += depth) {
    const Index steps = p.steps - done < depth ? p.steps - done : depth;
    const Index tiles = ceil_div(n, rows - 4 * steps) * ceil_div(n, cols - 4 * steps);
    program.launch("advance", {tiles, cols, 5}, from, p.B, to, steps);
    std::swap(from, to);
  }
  if (from.data() != p.A.data()) gpu.copy(from, p.A);
}
POLYBENCH_VARIANT(opencl, jacobi_2d);
