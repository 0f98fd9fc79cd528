#include <algorithm>

#include "openmp/lapack.hpp"
#include "problem.hpp"

template <class T> void ludcmp(Ludcmp<T> p, openmp::Context& cpu) {
  const Index n = p.A.rows();
  lapack::lu(cpu, p.A);
  std::copy_n(p.b.data(), n, p.x.data());
  const auto trsv = blas::routine<T>(cpu, cblas_strsv, cblas_dtrsv);
  trsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasUnit, n, p.A.data(), n, p.x.data(), 1);
  trsv(CblasRowMajor, CblasUpper, CblasNoTrans, CblasNonUnit, n, p.A.data(), n, p.x.data(), 1);
}
POLYBENCH_VARIANT(openmp, ludcmp);
