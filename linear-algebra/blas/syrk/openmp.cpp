// Limited by arithmetic. The GEMM core skips the tiles above the diagonal, and gives each thread an
// equal area of the triangle.
#include "openmp/gemm.hpp"
#include "problem.hpp"

template <class T> void syrk(Syrk<T> p, openmp::Context& cpu) {
  const double operations = 1.0 * p.C.size() * p.A.cols();
  const openmp::Multiplier<T> core(cpu, p.A.cols(), p.A.rows(), operations);
#pragma omp parallel if (openmp::worth_a_team(operations))
  {
    core.multiply({p.alpha, p.beta}, p.A, transposed(p.A), p.C, openmp::Cells::lower_triangle);
    core.help();
  }
}
POLYBENCH_VARIANT(openmp, syrk);
