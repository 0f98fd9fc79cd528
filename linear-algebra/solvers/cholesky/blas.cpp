#include "openmp/lapack.hpp"
#include "problem.hpp"

template <class T> void cholesky(Cholesky<T> p, openmp::Context& cpu) {
  lapack::cholesky(cpu, p.A);
}
POLYBENCH_VARIANT(openmp, cholesky);
