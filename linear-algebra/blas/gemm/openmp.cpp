// Limited by arithmetic. The shared GEMM core does all of it, and adds βC with its first slab.
#include "openmp/gemm.hpp"
#include "problem.hpp"

template <class T> void gemm(Gemm<T> p, openmp::Context& cpu) {
  openmp::gemm<T>(cpu, p.alpha, p.A, p.B, p.beta, p.C);
}
POLYBENCH_VARIANT(openmp, gemm);
