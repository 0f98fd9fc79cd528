// Limited by memory: there are two multiplications for each element of A. Both products come from
// one pass over it.
#include "openmp/two_sided_pass.hpp"
#include "problem.hpp"

template <class T> void bicg(Bicg<T> p, openmp::Context& cpu) {
  openmp::two_sided_pass(
      cpu, p.A, p.p, p.r, [=](Index i, T dot) { p.q[i] = dot; },
      [=](Index j, T dot) { p.s[j] = dot; });
}
POLYBENCH_VARIANT(openmp, bicg);
