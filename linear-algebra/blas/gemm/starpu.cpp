// Limited by arithmetic, if tiles arrive in time. C stays where it is. In step k, column k of A
// travels along the rows of the grid of ranks and row k of B down its columns, while the step
// before is still being computed.
#include "problem.hpp"
#include "starpu/tile_core.hpp"

template <class T> void gemm(Gemm<T> p, starpu::Context& ranks) {
  const auto &A = ranks.tiles(p.A), &B = ranks.tiles(p.B);
  const auto& C = ranks.tiles(p.C);
  const starpu::TileCore<T> core(ranks, C.side());

  for (Index k = 0; k < A.cols(); k++) {
    const auto multiply = [core, alpha = p.alpha, beta = k == 0 ? p.beta : 1](
                              auto a, auto b, auto c) { core.multiply({alpha, beta}, a, b, c); };
    for (Index i = 0; i < C.rows(); i++) {
      for (Index j = 0; j < C.cols(); j++)
        ranks.submit("gemm", -k, multiply, A(i, k), B(k, j), C(i, j));
      A(i, k).retire();
    }
    for (Index j = 0; j < C.cols(); j++)
      B(k, j).retire();
    ranks.end_step();
  }
}
POLYBENCH_VARIANT(starpu, gemm);
