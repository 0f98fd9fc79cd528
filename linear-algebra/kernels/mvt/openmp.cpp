// Limited by memory: there are two multiplications for each element of A. Both products come from
// one pass over it.
#include "openmp/two_sided_pass.hpp"
#include "problem.hpp"

template <class T> void mvt(Mvt<T> p, openmp::Context& cpu) {
  openmp::two_sided_pass(
      cpu, p.A, p.y_1, p.y_2, [=](Index i, T dot) { p.x1[i] += dot; },
      [=](Index j, T dot) { p.x2[j] += dot; });
}
POLYBENCH_VARIANT(openmp, mvt);
