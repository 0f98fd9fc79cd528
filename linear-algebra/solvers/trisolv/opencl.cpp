// Limited by the chain of unknowns. One launch finds 32, and all groups take them out of the rest.
#include "opencl/triangular_solve.hpp"
#include "problem.hpp"

template <class T> void trisolv(Trisolv<T> p, opencl::Context& gpu) {
  opencl::solve(gpu, p.L, opencl::Triangle::lower, p.b, p.x);
}
POLYBENCH_VARIANT(opencl, trisolv);
