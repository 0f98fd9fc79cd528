// A launch for each sweep would be the limit. A group takes many steps on a piece in local memory,
// and repeats some of its neighbours' work instead of waiting for them.
#include "opencl/variant.hpp"
#include "problem.hpp"

template <class T> void jacobi_1d(Jacobi1d<T> p, opencl::Context& gpu) {
  constexpr Index piece = 1024;
  const opencl::Program program = gpu.program<T>({{"PIECE", piece}});
  const Index depth = gpu.knob("depth", {128, 32});
  Vector<T> from = p.A, to = gpu.scratch<T>(p.A.size());
  for (Index done = 0; done < p.steps; done += depth) {
    const Index steps = p.steps - done < depth ? p.steps - done : depth;
    program.launch("advance", {ceil_div(from.size(), piece - 4 * steps), 256}, from, p.B, to,
                   steps);
    std::swap(from, to);
  }
  if (from.data() != p.A.data()) gpu.copy(from, p.A);
}
POLYBENCH_VARIANT(opencl, jacobi_1d);
