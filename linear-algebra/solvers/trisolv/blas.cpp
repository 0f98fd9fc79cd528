// OpenBLAS's trsv uses one thread, so it gets only the blocks on the diagonal, and gemv the rest.
#include <algorithm>

#include "openmp/blas.hpp"
#include "problem.hpp"

template <class T> void trisolv(Trisolv<T> p, openmp::Context& cpu) {
  const Index n = p.L.rows(), block = cpu.knob("block", {128, 256, 100000});
  const auto trsv = blas::routine<T>(cpu, cblas_strsv, cblas_dtrsv);
  std::copy_n(p.b.data(), n, p.x.data());
  for (Index first = 0; first < n; first += block) {
    const Index rows = std::min(block, n - first);
    blas::gemv<T>(cpu, -1, p.L.block(first, 0, rows, first), p.x.slice(0, first), 1,
                  p.x.slice(first, rows));
    trsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, rows, &p.L[first][first],
         p.L.stride(), &p.x[first], 1);
  }
}
POLYBENCH_VARIANT(openmp, trisolv);
