// Time tiling for stencils that reach one cell in each direction. A tile is swept several times for
// one trip to memory. Each sweep spoils one more layer of cells at the tile's edge, so tiles
// overlap by a halo of as many cells as there are sweeps in a launch.
#pragma once

#include "cuda/overlap.cuh"

namespace cuda {

/// One axis of a tile: where it starts in the grid, and its own cells that are in the grid and that
/// it must store.
struct TileSpan {
  Index origin;
  int inside, keep_begin, keep_end;
  /// Where the grid's last cell lies, or -1.
  int last;

  __host__ __device__ bool keeps(int at) const {
    return static_cast<unsigned>(at - keep_begin) < static_cast<unsigned>(keep_end - keep_begin);
  }
  __device__ bool has_border() const { return origin == 0 || last >= 0; }
  __host__ __device__ bool is_border(int at) const {
    return (origin == 0 && at == 0) || at == last;
  }
  /// The same span, which does not keep the grid's border.
  __device__ TileSpan interior() const {
    return {origin, inside, origin == 0 ? 1 : keep_begin, last >= 0 ? last : keep_end, last};
  }
};

/// Overlapping tiles along one axis. The grid's border spoils nothing, so it needs no halo.
struct TiledAxis {
  Index cells, tiles;
  int tile_size, halo;

  TiledAxis(Index cells, int tile_size, int halo)
      : cells(cells),
        tiles(cells <= tile_size ? 1 : polybench::ceil_div(cells - 2 * halo, tile_size - 2 * halo)),
        tile_size(tile_size),
        halo(halo) {}

  __device__ TileSpan operator[](Index tile) const {
    const Index origin = tile * (tile_size - 2 * halo);
    const bool is_last = tile == tiles - 1;
    const int inside = is_last ? cells - origin : tile_size;
    return {origin, inside, tile == 0 ? 0 : halo, is_last ? inside : tile_size - halo,
            is_last ? inside - 1 : -1};
  }

  /// The same, but the last tile moves back until it ends with the grid, if there is room.
  __device__ TileSpan whole(Index tile) const {
    const TileSpan span = (*this)[tile];
    if (tile == 0) return span;
    const int shift = tile_size - span.inside;
    return {span.origin - shift, tile_size, span.keep_begin + shift, span.keep_end + shift,
            span.last < 0 ? -1 : tile_size - 1};
  }
};

/// The sweeps that one launch does.
struct Pass {
  Index number, first_sweep;
  int sweeps;
};

/// Shares the sweeps evenly among an even number of launches, so that two grids can take turns and
/// the result ends where the input was.
struct Passes {
  Index sweeps, count;

  Passes(Index sweeps, int depth)
      : sweeps(sweeps), count(polybench::round_up(polybench::ceil_div(sweeps, depth), 2)) {}

  int halo() const { return polybench::ceil_div(sweeps, count); }
  Pass operator[](Index number) const {
    const Index each = sweeps / count, longer = sweeps % count;
    return {number, number * each + (number < longer ? number : longer),
            static_cast<int>(each + (number < longer ? 1 : 0))};
  }
};

/// The passes that cost least. Deeper ones save trips to memory, each worth `sweeps_per_trip`
/// sweeps, but shrink the useful part of a tile. `waves(halo)` is how often the tiles fill the GPU.
template <class Waves>
Passes cheapest_passes(Index sweeps, int tile_size, double sweeps_per_trip, Waves waves) {
  const auto cost = [&](Passes passes) {
    return waves(passes.halo()) * (sweeps + sweeps_per_trip * passes.count);
  };
  Passes best(sweeps, 1);
  for (int depth = 2; 2 * depth < tile_size; depth++)
    if (cost(Passes(sweeps, depth)) < cost(best)) best = Passes(sweeps, depth);
  return best;
}

}  // namespace cuda
