// Limited by memory, although each x[i] needs all before it: threads work on successive bands of
// rows at once, and hand each other the new part of x.
#include "openmp/triangular_solve.hpp"
#include "problem.hpp"

template <class T> void trisolv(Trisolv<T> p, openmp::Context& cpu) {
  openmp::triangular_solve<openmp::Triangle::lower>(cpu, p.L, openmp::Diagonal::stored, p.b, p.x);
}
POLYBENCH_VARIANT(openmp, trisolv);
