// One packed block of B, which stays in L2, times the strips of A.
#pragma once

#include "openmp/gemm/left.hpp"
#include "openmp/gemm/part.hpp"
#include "openmp/team.hpp"

namespace openmp::gemm_core {

/// `depth` columns of A from column k, and the same rows of B.
struct Slab {
  Index k, depth;
};

/// Adds one slab's product to a part of C; β applies where the slab holds a row's first terms.
/// `b` starts at the part's first column. Meanwhile `upcoming` is prefetched. Idle threads of the
/// `team` may take some of the strips.
template <class T, class Left>
void multiply_block(const Left& A, Slab slab, Panels<T> b, Scaling<T> scaling, Matrix<T> C,
                    Part part, Matrix<const T> upcoming, Team team = {}) {
  const auto window = [&](Index i, Index k) {
    const Index end = std::min(k + slab.depth, A.cols());
    const Index first = std::min(std::max(k, A.first_k(i)), end);
    return Window{i, first, std::min(tile_rows, part.bottom - i), end - first};
  };
  const auto first_width = [&](Index i) {
    return part.cells == Cells::all ? part.cols() : std::min(i + 1 - part.left, part.cols());
  };
  while (part.bottom > part.top && A.first_k(part.bottom - 1) >= slab.k + slab.depth)
    part.bottom--;

  const Index strips = polybench::ceil_div(part.rows(), tile_rows);
  const auto multiply_strips = [&](Index begin, Index end) {
    alignas(line_bytes) T buffer[tile_rows * deepest_slab];
    Lookahead lookahead;
    for (Index strip = begin; strip < end; strip++) {
      const Window now = window(part.top + strip * tile_rows, slab.k);
      const Window next = strip + 1 < strips ? window(now.i + tile_rows, slab.k)
                                             : window(part.top, slab.k + slab.depth);
      if (strip == 0) lookahead.add(C.block(now.i, part.left, now.rows, first_width(now.i)));
      lookahead.add(C.block(next.i, part.left, next.rows, first_width(next.i + next.rows - 1)));
      A.announce(next, lookahead);
      lookahead.add(piece_of(upcoming, strip, strips));

      multiply_strip(now.depth, A.strip(now, buffer), b.from(now.k - slab.k, 0),
                     {scaling.alpha, now.k == A.first_k(now.i) ? scaling.beta : 1},
                     C.block(now.i, part.left, now.rows, part.cols()), first_width(now.i),
                     lookahead);
    }
  };
  // A helper has to fetch the block from this core first.
  team.offer(strips, multiply_strips, /*own_steps=*/2);
}

}  // namespace openmp::gemm_core
