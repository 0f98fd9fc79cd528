#include "openmp/blas_level3.hpp"
#include "problem.hpp"

template <class T> void syrk(Syrk<T> p, openmp::Context& cpu) {
  blas::syrk<T>(cpu, p.alpha, p.A, p.beta, p.C);
}
POLYBENCH_VARIANT(openmp, syrk);
