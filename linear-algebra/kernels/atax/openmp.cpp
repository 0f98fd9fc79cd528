// Limited by memory: there are two multiplications for each element of A. Since y is the sum of A's
// rows, each weighted by its own dot product with x, A needs to be read only once.
#include "openmp/two_sided_pass.hpp"
#include "problem.hpp"

template <class T> void atax(Atax<T> p, openmp::Context& cpu) {
  openmp::two_sided_pass(cpu, p.A, p.x, [](Index /*row*/, T dot) { return dot; }, p.y);
}
POLYBENCH_VARIANT(openmp, atax);
