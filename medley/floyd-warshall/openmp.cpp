// One pivot at a time is limited by memory. With 64 pivots at a time nearly all the work is a
// min-plus product of tiles in L1, which the vector units limit.
#include <algorithm>

#include "openmp/team.hpp"
#include "openmp/tropical_product.hpp"
#include "problem.hpp"

using namespace openmp::tropical;

/// Pads the last tiles. It shortens no path, and twice this still fits an int.
constexpr int no_edge = 1'000'000'000;

static void close_paths(Tile& diagonal) {
  for (int k = 0; k < side; k++)
    for (int* row : diagonal.at)
      relax_rows<MinPlus, 1>(row, row, diagonal, k, k + 1);
}

/// Tile (k, k) is closed, and so has every path among this round's pivots. One product with it is
/// then enough for the other tiles of its row and column.
static void take_pivots(TiledMatrix work, Index k, openmp::Team team) {
  const Index across = work.across();
#pragma omp for schedule(static)
  for (Index other = 0; other < across; other++) {
    if (other == k) continue;
    accumulate<MinPlus>(work.tile(k, other), work.tile(k, k), work.tile(k, other));
    accumulate<MinPlus>(work.tile(other, k), work.tile(other, k), work.tile(k, k));
  }
  team.share_out(across * across, [=](Index begin, Index end) {
    for (Index tile = begin; tile < end; tile++) {
      const Index i = tile / across, j = tile % across;
      if (i == k || j == k) continue;
      accumulate<MinPlus>(work.tile(i, j), work.tile(i, k), work.tile(k, j));
      if (i == k + 1 && j == k + 1) close_paths(work.tile(i, j));
    }
  });
#pragma omp barrier
}

void floyd_warshall(FloydWarshall<int> p, openmp::Context& cpu) {
  const Index n = p.path.rows();
  const TiledMatrix work(cpu, n);
  const auto team = openmp::Team::for_operations(cpu, 2.0 * n * n * side);
#pragma omp parallel if (work.across() > 2)
  {
#pragma omp for schedule(static)
    for (Index i = 0; i < work.across() * side; i++)
      for (Index j = 0; j < n; j += side) {
        const Index inside = i < n ? std::min<Index>(side, n - j) : 0;
        if (inside > 0) std::copy_n(&p.path[i][j], inside, &work.cell(i, j));
        std::fill_n(&work.cell(i, j) + inside, side - inside, no_edge);
      }
#pragma omp single
    close_paths(work.tile(0, 0));
    for (Index k = 0; k < work.across(); k++)
      take_pivots(work, k, team);
#pragma omp for schedule(static) nowait
    for (Index i = 0; i < n; i++)
      for (Index j = 0; j < n; j += side)
        std::copy_n(&work.cell(i, j), std::min<Index>(side, n - j), &p.path[i][j]);
  }
}
POLYBENCH_VARIANT(openmp, floyd_warshall);
