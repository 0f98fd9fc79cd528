// Limited by arithmetic, once no rank waits for the diagonal. Step k factors one tile, solves its
// row and column and updates the rest. A task is as urgent as the step that waits for its tile, so
// the next row and column are on their way while the rest is still being updated.
#include "problem.hpp"
#include "starpu/tile_core.hpp"

template <class T> void lu(Lu<T> p, starpu::Context& ranks) {
  using starpu::Method;
  const auto& A = ranks.tiles(p.A);
  const starpu::TileCore<T> core(ranks, A.side());
  const auto factor = [core](auto a) { core.template factor<Method::lu>(a); };
  const auto solve_l = [core](auto d, auto a) { core.template solve_for_l<Method::lu>(d, a); };
  const auto solve_u = [core](auto d, auto a) { core.solve_for_u(d, a); };
  const auto update = [core](auto l, auto u, auto a) { core.multiply({-1, 1}, l, u, a); };

  for (Index k = 0, n = A.rows(); k < n; k++) {
    ranks.submit("lu-factor", -k, factor, A(k, k));
    for (Index i = k + 1; i < n; i++) {
      ranks.submit("lu-solve-l", -k, solve_l, A(k, k).read_only(), A(i, k));
      ranks.submit("lu-solve-u", -k, solve_u, A(k, k).read_only(), A(k, i));
    }
    for (Index i = k + 1; i < n; i++)
      for (Index j = k + 1; j < n; j++)
        ranks.submit("lu-update", -std::min(i, j), update, A(i, k).read_only(), A(k, j).read_only(),
                     A(i, j));
    for (Index i = k; i < n; i++) {
      A(i, k).retire();
      A(k, i).retire();
    }
    ranks.end_step();
  }
}
POLYBENCH_VARIANT(starpu, lu);
