// Limited by arithmetic. The GEMM core does two triangular products, or one square one.
#include "openmp/gemm.hpp"
#include "problem.hpp"

/// A thread has the same part of C in both products, so no barrier parts them.
template <class T> void by_triangles(Syr2k<T> p, openmp::Context& cpu) {
  const openmp::Shape half{p.C.rows(), p.C.cols(), p.A.cols(), openmp::Cells::lower_triangle};
  const openmp::Multiplier<T> core(cpu, {half, half});
#pragma omp parallel if (core.is_worth_a_team())
  {
    core.multiply({p.alpha, p.beta}, p.A, transposed(p.B), p.C, openmp::Cells::lower_triangle);
    core.multiply({p.alpha, 1}, p.B, transposed(p.A), p.C, openmp::Cells::lower_triangle);
    core.help();
  }
}

/// BAᵀ is the transpose of ABᵀ. The square has as many products as both triangles, but reads A and
/// B only once, and wastes no half tiles on the diagonal.
template <class T> void by_square(Syr2k<T> p, openmp::Context& cpu) {
  const Index n = p.C.rows();
  const auto square = cpu.scratch<T>(n, n);
  const openmp::Multiplier<T> core(cpu, {{n, n, p.A.cols()}});
#pragma omp parallel if (core.is_worth_a_team())
  {
    core.multiply({p.alpha, 0}, p.A, transposed(p.B), square);
    core.help();
#pragma omp barrier
    const openmp::Part part = core.share(p.C, openmp::Cells::lower_triangle);
    for (Index i = part.top; i < part.bottom; i++)
      for (Index j = part.left; j < std::min(part.right, i + 1); j++)
        p.C[i][j] = p.beta * p.C[i][j] + (square[i][j] + square[j][i]);
  }
}

template <class T> void syr2k(Syr2k<T> p, openmp::Context& cpu) {
  // Only long sums repay the pass that adds the square's halves.
  if (p.A.cols() >= 2 * p.C.rows()) return by_square(p, cpu);
  by_triangles(p, cpu);
}
POLYBENCH_VARIANT(openmp, syr2k);
