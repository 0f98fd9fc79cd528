// The two outer products are one matrix product of depth two, which passes over A once and not
// twice.
#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void gemver(Gemver<T> p, openmp::Context& cpu) {
  const Index n = p.A.rows();
  const auto U = cpu.scratch<T>(2, n), V = cpu.scratch<T>(2, n);
  for (Index i = 0; i < n; i++) {
    U[0][i] = p.u1[i];
    U[1][i] = p.u2[i];
    V[0][i] = p.v1[i];
    V[1][i] = p.v2[i];
    p.x[i] += p.z[i];
  }
  if (cpu.knob("ger", {0, 1})) {
    blas::routine<T>(cpu, cblas_sger, cblas_dger)(CblasRowMajor, n, n, 1, U[0], 1, V[0], 1,
                                                  p.A.data(), n);
    blas::routine<T>(cpu, cblas_sger, cblas_dger)(CblasRowMajor, n, n, 1, U[1], 1, V[1], 1,
                                                  p.A.data(), n);
  } else
    blas::gemm<T>(cpu, 1, transposed(U), V, 1, p.A);
  blas::gemv<T>(cpu, p.beta, transposed(p.A), p.y, 1, p.x);
  blas::gemv<T>(cpu, p.alpha, p.A, p.x, 1, p.w);
}
POLYBENCH_VARIANT(openmp, gemver);
