// Time tiling for stencils that reach one cell in each direction. Several sweeps follow closely
// behind one another, each a row and a column further back, so that a cell is swept many times
// while in cache.
//
// Each thread takes a band of rows, which shrinks by a row at both ends with every sweep so that it
// needs nothing of its neighbours. After a barrier, the wedges left between the bands are filled
// in.
#pragma once

#include <algorithm>

#include "harness/api/view.hpp"

namespace openmp {

using polybench::Index;

struct Range {
  Index begin, end;

  Index size() const { return end - begin; }
  Range within(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
};

struct TimeTiles {
  /// Sweeps in a tile.
  Index depth;
  /// The patch that one call updates.
  Index rows, cols;
  int threads;
};

/// Calls `update(sweep, rows, cols)` for patches that cover each sweep once, and for a cell only
/// after the sweep before has done that cell's neighbours.
template <class Update>
void sweep_in_time_tiles(Index sweeps, Range rows, Range cols, TimeTiles tiles, Update update) {
  if (rows.size() <= 0 || cols.size() <= 0) return;
  const Index bands = std::clamp<Index>(rows.size() / 4, 1, tiles.threads);
  const Index depth = bands == 1 ? tiles.depth : std::min(tiles.depth, rows.size() / bands / 2);
  const auto edge = [=](Index band) { return rows.begin + rows.size() * band / bands; };

  const auto run_tile = [&](Index first_sweep, Range span, auto rows_in_sweep) {
    const Index count = std::min(depth, sweeps - first_sweep);
    for (Index left = cols.begin; left < cols.end + count; left += tiles.cols)
      for (Index top = span.begin; top < span.end + count; top += tiles.rows)
        for (Index s = 0; s < count; s++) {
          const Range patch_rows = Range{top - s, top - s + tiles.rows}.within(rows_in_sweep(s));
          const Range patch_cols = Range{left - s, left - s + tiles.cols}.within(cols);
          if (patch_rows.size() > 0 && patch_cols.size() > 0)
            update(first_sweep + s, patch_rows, patch_cols);
        }
  };

#pragma omp parallel if (bands > 1)
  for (Index first_sweep = 0; first_sweep < sweeps; first_sweep += depth) {
#pragma omp for schedule(static)
    for (Index band = 0; band < bands; band++)
      run_tile(first_sweep, {edge(band), edge(band + 1)}, [&](Index s) {
        return Range{edge(band) + (band > 0 ? s : 0), edge(band + 1) - (band + 1 < bands ? s : 0)};
      });
#pragma omp for schedule(static)
    for (Index band = 1; band < bands; band++)
      run_tile(first_sweep, {edge(band), edge(band) + depth},
               [&](Index s) { return Range{edge(band) - s, edge(band) + s}; });
  }
}

}  // namespace openmp
