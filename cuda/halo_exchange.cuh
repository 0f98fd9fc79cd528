// Where the GPU holds all tiles of a grid at once, they stay in the registers from the first sweep
// to the last. Between two passes a tile only posts the cells that lie in other tiles' halos, and
// collects its own halo. That is about a third of the traffic of storing and loading it whole.
#pragma once

#include "cuda/progress.cuh"
#include "cuda/register_tile.cuh"

namespace cuda {

/// The posted cells of `Fields` grids, in a launch that runs together.
template <class T, class Tile, int Fields = 1> class HaloExchange {
 public:
  HaloExchange(Context& gpu, const TiledMatrix<Tile>& tiling)
      : rows_(tiling.down.cells),
        halo_(tiling.down.halo),
        size_(rows_ * polybench::round_up(tiling.across.cells, Tile::width)),
        cells_(gpu.scratch<T>(2 * Fields * Index{size_}).data()),
        barrier_{gpu.counters(1).data()} {}

  /// Passes use two sets of cells in turn, and so need one barrier each.
  template <class... Tiles>
  __device__ void exchange(int pass, TileSpan rows, TileSpan cols, Tiles&... tiles) {
    const Bits down = bits<Tile::own_rows>(rows, Tile::own_row());
    const Bits across = bits<Tile::own_cols>(cols, Tile::own_col());
    T* const set = cells_ + pass % 2 * Fields * size_ + (rows.origin + Tile::own_row()) * 32;
    const auto each_cell = [&](auto rows_of_col, auto use) {
#pragma unroll
      for (int c = 0; c < Tile::own_cols; c++) {
        const unsigned chosen = pinned(rows_of_col(1U << c));
        T* column = set + offset_of(cols.origin + Tile::own_col() + c);
        const auto visit = [&](Tile& tile) {
          column = pinned(column);
#pragma unroll
          for (int r = 0; r < Tile::own_rows; r++)
            if ((chosen & 1U << r) != 0) use(tile.cells[r][c], column + 32 * r);
          column += size_;
        };
        (visit(tiles), ...);
      }
    };
    each_cell(
        [&](unsigned c) {
          return (across.wanted & c) ? down.kept : (across.kept & c) ? down.wanted : 0;
        },
        [](T cell, T* place) { __stcg(place, cell); });
    barrier_.wait();
    each_cell(
        [&](unsigned c) {
          return (across.kept & c)     ? down.inside & ~down.kept
                 : (across.inside & c) ? down.inside
                                       : 0;
        },
        [](T& cell, T* place) { cell = __ldcg(place); });
  }

 private:
  /// A bit for each of a thread's rows or columns: in the grid, the tile's own, and in another's
  /// halo.
  struct Bits {
    unsigned inside, kept, wanted;
  };

  template <int Count> __device__ Bits bits(TileSpan span, int first) const {
    const auto before = [=](int end) { return (1U << min(max(end - first, 0), Count)) - 1; };
    const unsigned kept = before(span.keep_end) & ~before(span.keep_begin);
    const unsigned near_begin = span.origin > 0 ? before(span.keep_begin + halo_) : 0;
    const unsigned near_end = span.last < 0 ? ~before(span.keep_end - halo_) : 0;
    return {before(span.inside), kept, kept & (near_begin | near_end)};
  }

  /// The cells that the lanes of a warp move together lie side by side.
  __device__ unsigned offset_of(unsigned col) const {
    constexpr unsigned own = Tile::own_cols;
    return (col / Tile::width * own + col % own) * rows_ * 32 + col / own % 32;
  }

  int rows_, halo_, size_;
  T* cells_;
  GridBarrier barrier_;
};

}  // namespace cuda
