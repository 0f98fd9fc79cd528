// Limited by arithmetic. The shared GEMM core does all of it, and adds βC with its first slab.
#include "openmp/gemm.hpp"
#include "problem.hpp"

template <class T> void gemm(Gemm<T> p, openmp::Context& cpu) {
  const double operations = 2.0 * p.C.size() * p.A.cols();
  const openmp::Multiplier<T> core(cpu, p.B.rows(), p.B.cols(), operations);
#pragma omp parallel if (openmp::worth_a_team(operations))
  {
    core.multiply({p.alpha, p.beta}, p.A, p.B, p.C);
    core.help();
  }
}
POLYBENCH_VARIANT(openmp, gemm);
