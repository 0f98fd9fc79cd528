// Limited by arithmetic. The GEMM core mirrors A strip by strip as it reads it, so the full matrix
// is never written out.
#include "openmp/gemm.hpp"
#include "problem.hpp"

template <class T> void symm(Symm<T> p, openmp::Context& cpu) {
  const double operations = 2.0 * p.C.size() * p.A.cols();
  const openmp::Multiplier<T> core(cpu, p.B.rows(), p.B.cols(), operations);
#pragma omp parallel if (openmp::worth_a_team(operations))
  {
    core.multiply({p.alpha, p.beta}, openmp::gemm_core::Symmetric<T>{p.A}, p.B, p.C,
                  core.share(p.C));
    core.help();
  }
}
POLYBENCH_VARIANT(openmp, symm);
