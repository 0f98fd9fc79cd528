// Limited by arithmetic, once no rank waits for the diagonal. Step k factors one tile, solves the
// column below it and updates the rest of the triangle. A task is as urgent as the step that waits
// for its tile, so the next column is on its way while the rest is still being updated.
#include "problem.hpp"
#include "starpu/tile_core.hpp"

template <class T> void cholesky(Cholesky<T> p, starpu::Context& ranks) {
  using starpu::Method;
  const auto& A = ranks.tiles(p.A);
  const starpu::TileCore<T> core(ranks, A.side());
  const auto factor = [core](auto a) { core.template factor<Method::cholesky>(a); };
  const auto solve = [core](auto d, auto a) { core.template solve_for_l<Method::cholesky>(d, a); };
  const auto update = [core](auto l, auto m, auto a) {
    core.multiply({-1, 1}, l, transposed(m), a);
  };
  const auto update_diagonal = [core](auto l, auto a) {
    core.multiply({-1, 1}, l, transposed(l), a, starpu::Cells::lower_triangle);
  };

  for (Index k = 0, n = A.rows(); k < n; k++) {
    ranks.submit("cholesky-factor", -k, factor, A(k, k));
    for (Index i = k + 1; i < n; i++)
      ranks.submit("cholesky-solve", -k, solve, A(k, k).read_only(), A(i, k));
    for (Index j = k + 1; j < n; j++) {
      ranks.submit("cholesky-diagonal", -j, update_diagonal, A(j, k).read_only(), A(j, j));
      for (Index i = j + 1; i < n; i++)
        ranks.submit("cholesky-update", -j, update, A(i, k).read_only(), A(j, k).read_only(),
                     A(i, j));
    }
    for (Index i = k; i < n; i++)
      A(i, k).retire();
    ranks.end_step();
  }
}
POLYBENCH_VARIANT(starpu, cholesky);
