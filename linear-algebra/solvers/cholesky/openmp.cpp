// Limited by arithmetic, once no core waits for the diagonal. The shared factorisation makes each
// block of the triangle a task, nearly all of which is the GEMM core's work.
#include "openmp/factor.hpp"
#include "problem.hpp"

template <class T> void cholesky(Cholesky<T> p, openmp::Context& cpu) {
  openmp::cholesky(cpu, p.A);
}
POLYBENCH_VARIANT(openmp, cholesky);
