// Limited by arithmetic, but B is both operand and result. Row i needs only the rows from i down,
// and the GEMM core packs each slab of rows before it writes them. So a thread that owns whole
// columns can work in place, from the top.
#include "openmp/gemm.hpp"
#include "problem.hpp"

template <class T> void trmm(Trmm<T> p, openmp::Context& cpu) {
  const Index m = p.B.rows(), n = p.B.cols(), vectors = ceil_div(n, openmp::lanes<T>);
  const double operations = 1.0 * m * m * n;
  const openmp::Multiplier<T> core(cpu, m, n, operations);
#pragma omp parallel if (openmp::worth_a_team(operations))
  {
    const auto first_column = [&](Index thread) {
      return std::min(vectors * thread / omp_get_num_threads() * openmp::lanes<T>, n);
    };
    const int thread = omp_get_thread_num();
    core.multiply({p.alpha, 0}, openmp::gemm_core::TransposedUnitLower<T>{p.A}, p.B, p.B,
                  {0, m, first_column(thread), first_column(thread + 1)});
    core.help();
  }
}
POLYBENCH_VARIANT(openmp, trmm);
