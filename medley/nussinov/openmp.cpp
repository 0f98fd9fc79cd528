// Counted by the gaps between bases, the best score from gap i to gap j is the largest
// score[i][k] + score[k][j], or score[i+1][j−1] and a pair. A plain loop walks down a column for
// every cell. In tiles, nearly all splits k are a max-plus product of finished tiles, which the
// vector units limit. Threads take tiles by ticket, and start on the splits that are ready first.
#include <algorithm>

#include "openmp/progress.hpp"
#include "openmp/tropical_product.hpp"
#include "problem.hpp"

using namespace openmp::tropical;

/// The score of a stretch that ends before it starts. Twice this still fits an int.
constexpr int impossible = -(1 << 29);
constexpr int no_base = 4;

/// Adds the pairs, and the splits that lie in the tile's own rows or columns, from the bottom up.
static void finish_tile(const Nussinov<int>& p, TiledMatrix scores, Index i, Index j) {
  const Index n = p.seq.size(), top = i * side, left = j * side;
  const auto base = [&](Index at) { return at >= 0 && at < n ? p.seq[at] : no_base; };
  int last_bases[side];
  for (int col = 0; col < side; col++)
    last_bases[col] = base(left + col - 1);

  Tile& tile = scores.tile(i, j);
  for (int row = side - 1; row >= 0; row--) {
    int* best = tile.at[row];
    const Index from = top + row;
    // Neighbouring bases do not pair.
    if (const int shortest = std::max<Index>(from + 3 - left, 0); shortest < side) {
      const int *below = &scores.cell(from + 1, left), partner = 3 - base(from);
      if (shortest == 0)
        best[0] = std::max(best[0], scores.cell(from + 1, left - 1) + (last_bases[0] == partner));
#pragma omp simd
      for (int col = std::max(shortest, 1); col < side; col++)
        best[col] = std::max(best[col], below[col - 1] + (last_bases[col] == partner));
    }
    if (i < j) relax_rows<MaxPlus, 1>(best, scores.tile(i, i).at[row], tile, row + 1);
    // The diagonal tile has all further splits, so no cell of the row waits for another.
    relax_rows<MaxPlus, 1>(best, best, scores.tile(j, j), i < j ? 0 : row + 1);
    for (Index last = std::max(from + 1, left - 1); last < std::min(n, left + side - 1); last++)
      p.table[from][last] = best[last + 1 - left];
  }
}

void nussinov(Nussinov<int> p, openmp::Context& cpu) {
  const TiledMatrix scores(cpu, p.seq.size() + 1);
  const Index across = scores.across();
  // How many tiles are finished in each row and column, from the diagonal on.
  const openmp::Progress tickets(cpu, 1), of_row(cpu, across), of_col(cpu, across);

#pragma omp parallel if (across > 3)
  for (Index span = 0, earlier = 0;;) {
    const Index ticket = tickets.take_ticket();
    for (; span < across && ticket - earlier >= across - span; span++)
      earlier += across - span;
    if (span == across) break;
    const Index i = ticket - earlier, j = i + span;

    Tile& tile = scores.tile(i, j);
    for (int row = 0; row < side; row++)
      for (int col = 0; col < side; col++)
        tile.at[row][col] = span == 0 && col < row ? impossible : 0;
    for (Index nth = 0; nth < span - 1; nth++) {
      const Index k = (i + j) / 2 + (nth % 2 == 0 ? -nth / 2 : nth / 2 + 1);
      of_row.wait_for(i, k - i + 1);
      of_col.wait_for(j, j - k + 1);
      accumulate<MaxPlus>(tile, scores.tile(i, k), scores.tile(k, j));
    }
    of_row.wait_for(i, span);
    of_col.wait_for(j, span);
    finish_tile(p, scores, i, j);
    of_row.publish(i, span + 1);
    of_col.publish(j, span + 1);
  }
}
POLYBENCH_VARIANT(openmp, nussinov);
