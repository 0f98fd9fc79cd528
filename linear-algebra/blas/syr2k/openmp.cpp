// Limited by arithmetic. Two triangular products of the GEMM core. A thread has the same part of C
// in both, so no barrier parts them.
#include "openmp/gemm.hpp"
#include "problem.hpp"

template <class T> void syr2k(Syr2k<T> p, openmp::Context& cpu) {
  const double operations = 2.0 * p.C.size() * p.A.cols();
  const openmp::Multiplier<T> core(cpu, p.A.cols(), p.A.rows(), operations);
#pragma omp parallel if (openmp::worth_a_team(operations))
  {
    core.multiply({p.alpha, p.beta}, p.A, transposed(p.B), p.C, openmp::Cells::lower_triangle);
    core.multiply({p.alpha, 1}, p.B, transposed(p.A), p.C, openmp::Cells::lower_triangle);
    core.help();
  }
}
POLYBENCH_VARIANT(openmp, syr2k);
