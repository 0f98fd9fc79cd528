// Time tiling for stencils that reach one step along each of two axes. Several sweeps follow
// closely behind one another, each a step further back on both axes, so that a cell is swept many
// times while in cache.
//
// Each axis is cut into bands, and a thread takes one crossing of two bands. A band shrinks by a
// step at both ends with every sweep, so that it needs nothing of its neighbours. After a barrier,
// the wedges left between the bands are filled in, and after another the crossings of two wedges.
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

/// Calls `visit(size, first)` for whole groups and then for the rest one by one. `size` is a
/// constant at compile time.
template <int Size, class Visit> void in_groups(Range range, Visit visit) {
  Index first = range.begin;
  for (; first + Size <= range.end; first += Size)
    visit(std::integral_constant<int, Size>(), first);
  for (; first < range.end; first++)
    visit(std::integral_constant<int, 1>(), first);
}

struct TimeTiles {
  /// The most sweeps in a tile.
  Index depth;
  /// The patch that one call updates.
  Index rows, cols;
  /// The patches side by side in a strip. A tile finishes one strip before it starts the next.
  Index patches_across = 1;
  int threads;
};

/// Fewer threads for a grid so small that barriers would cost more than sweeps.
inline int threads_for_grid(Index bytes, int threads) {
  return bytes < 48 << 10 ? 1 : std::min<Index>(threads, bytes / (16 << 10));
}

namespace time_tiling {

/// A range whose ends move by -1, 0 or 1 with every sweep.
struct Trapezoid {
  Range base;
  Index begin_slope, end_slope;

  Range in_sweep(Index s) const { return {base.begin + begin_slope * s, base.end + end_slope * s}; }
  /// What it covers in `count` sweeps, when each is moved forward by its number.
  Range skewed(Index count) const { return {base.begin, in_sweep(count - 1).end + count - 1}; }
};

struct Axis {
  Range whole;
  Index bands;

  Index edge(Index band) const { return whole.begin + whole.size() * band / bands; }
  Index greatest_depth() const { return bands == 1 ? 1 << 30 : whole.size() / bands / 2 + 1; }

  /// Visits a band, or the wedge before it. The first band's wedge has a half at each end of the
  /// axis, so that all threads have the same work.
  template <class Visit> void visit(Index band, bool wedge, Visit visit) const {
    const Index slope = bands == 1 ? 0 : 1;
    if (!wedge) {
      visit(Trapezoid{{edge(band), edge(band + 1)}, slope, -slope});
    } else if (bands > 1) {
      visit(Trapezoid{{edge(band), edge(band)}, band == 0 ? 0 : -1, 1});
      if (band == 0) visit(Trapezoid{{whole.end, whole.end}, -1, 0});
    }
  }
};

struct Cuts {
  Axis down, across;

  /// Gives work to as many threads as it can, and then makes the bands wide.
  static Cuts choose(Range rows, Range cols, int threads) {
    Cuts best{{rows, 1}, {cols, 1}};
    for (Index down = 1; down <= std::min<Index>(threads, rows.size()); down++) {
      const Cuts cuts{{rows, down}, {cols, std::min(threads / down, cols.size())}};
      if (cuts.parts() > best.parts() ||
          (cuts.parts() == best.parts() && cuts.greatest_depth() >= best.greatest_depth()))
        best = cuts;
    }
    return best;
  }

  Index parts() const { return down.bands * across.bands; }
  Index greatest_depth() const { return std::min(down.greatest_depth(), across.greatest_depth()); }
  int phases() const { return 1 + (down.bands > 1 ? 1 : 0) + (across.bands > 1 ? 1 : 0); }
};

template <class Update>
[[gnu::noinline]] void sweep_tile(Range sweeps, Trapezoid rows, Trapezoid cols, TimeTiles tiles,
                                  Update& update) {
  const Range tops = rows.skewed(sweeps.size()), lefts = cols.skewed(sweeps.size());
  const Index strip_cols = tiles.patches_across * tiles.cols;
  for (Index strip = lefts.begin; strip < lefts.end; strip += strip_cols)
    for (Index top = tops.begin; top < tops.end; top += tiles.rows)
      for (Index left = strip; left < std::min(strip + strip_cols, lefts.end); left += tiles.cols)
        for (Index s = 0; s < sweeps.size(); s++) {
          const Range patch_rows = Range{top - s, top - s + tiles.rows}.within(rows.in_sweep(s));
          const Range patch_cols = Range{left - s, left - s + tiles.cols}.within(cols.in_sweep(s));
          if (patch_rows.size() > 0 && patch_cols.size() > 0)
            update(sweeps.begin + s, patch_rows, patch_cols);
        }
}

}  // namespace time_tiling

/// Calls `update(sweep, rows, cols)` for patches that cover each sweep once, and for a cell only
/// after the sweep before has done that cell's neighbours.
template <class Update>
void sweep_in_time_tiles(Index sweeps, Range rows, Range cols, TimeTiles tiles, Update update) {
  using time_tiling::Trapezoid;
  if (rows.size() <= 0 || cols.size() <= 0) return;
  const auto cuts = time_tiling::Cuts::choose(rows, cols, tiles.threads);
  const Index depth = std::min(tiles.depth, cuts.greatest_depth());
  // Even a team of one costs microseconds, as much as all the sweeps of a small grid.
  if (cuts.parts() == 1) {
    for (Index first = 0; first < sweeps; first += depth)
      time_tiling::sweep_tile({first, std::min(first + depth, sweeps)}, {rows, 0, 0}, {cols, 0, 0},
                              tiles, update);
    return;
  }

#pragma omp parallel
  for (Index first = 0; first < sweeps; first += depth)
    for (int wedges = 0; wedges < cuts.phases(); wedges++)
#pragma omp for schedule(static)
      for (Index part = 0; part < cuts.parts(); part++)
        for (int down = std::max(wedges - 1, 0); down <= std::min(wedges, 1); down++)
          cuts.down.visit(part / cuts.across.bands, down == 1, [&](Trapezoid tile_rows) {
            cuts.across.visit(part % cuts.across.bands, wedges > down, [&](Trapezoid tile_cols) {
              sweep_tile({first, std::min(first + depth, sweeps)}, tile_rows, tile_cols, tiles,
                         update);
            });
          });
}

}  // namespace openmp
