// Limited by arithmetic: nearly all the time is lu's. The two solves then read each triangle once.
#include "openmp/factor.hpp"
#include "openmp/triangular_solve.hpp"
#include "problem.hpp"

template <class T> void ludcmp(Ludcmp<T> p, openmp::Context& cpu) {
  using openmp::Diagonal, openmp::Triangle;
  openmp::lu(cpu, p.A);
  openmp::triangular_solve<Triangle::lower, T>(cpu, p.A, Diagonal::unit, p.b, p.x);
  openmp::triangular_solve<Triangle::upper, T>(cpu, p.A, Diagonal::stored, p.x, p.x);
}
POLYBENCH_VARIANT(openmp, ludcmp);
