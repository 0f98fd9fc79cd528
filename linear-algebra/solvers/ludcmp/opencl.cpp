// lu's blocked factorisation, then two of trisolv's substitutions.
#include "opencl/factor.hpp"
#include "opencl/triangular_solve.hpp"
#include "problem.hpp"

template <class T> void ludcmp(Ludcmp<T> p, opencl::Context& gpu) {
  opencl::factor(gpu, p.A, opencl::Method::lu);
  opencl::solve<T>(gpu, p.A, opencl::Triangle::unit_lower, p.b, p.x);
  opencl::solve<T>(gpu, p.A, opencl::Triangle::upper, p.x, p.x);
}
POLYBENCH_VARIANT(opencl, ludcmp);
