// A tile of a grid in the registers of a block. Most neighbours of a cell are in its own thread;
// the others come from the next lane by a shuffle, or from the next warp through shared memory.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/time_tiling.cuh"

namespace cuda {

/// Memory wants a row dealt out a cell a lane; a sweep wants neighbours in one lane. `buffer` is
/// the warp's own, and has room for the row.
template <bool ToNeighbours, class T, int Cols> __device__ void regroup(T (&row)[Cols], T* buffer) {
  static_assert(Cols % 2 == 1, "an odd count keeps the lanes on different banks of shared memory");
#pragma unroll
  for (int c = 0; c < Cols; c++)
    buffer[ToNeighbours ? 32 * c + lane() : Cols * lane() + c] = row[c];
  __syncwarp();
#pragma unroll
  for (int c = 0; c < Cols; c++)
    row[c] = buffer[ToNeighbours ? Cols * lane() + c : 32 * c + lane()];
  __syncwarp();
}

template <class T> struct Neighbourhood {
  T centre, up, left, right, down;

  /// One cell's right + down is its diagonal neighbour's up + left, and is added only once.
  __device__ T around() const { return (up + left) + (right + down); }
};

/// A thread holds Rows × Cols cells. A warp spans the tile's width, and the warps lie one below
/// another.
template <class T, int Rows, int Cols, int Warps> struct RegisterTile {
  static constexpr int own_rows = Rows, own_cols = Cols;
  static constexpr int height = Rows * Warps, width = Cols * 32, threads = 32 * Warps;

  /// Each warp's top and bottom row. Sweeps use two of these in turn, and so need one barrier each.
  /// The outermost warps and lanes read rubbish, in the layer that the sweep spoils anyway.
  struct Edges {
    T top[Warps][width], bottom[Warps][width];

    __device__ T above(int c) const {
      return bottom[(warp() + Warps - 1) % Warps][32 * c + lane()];
    }
    __device__ T below(int c) const { return top[(warp() + 1) % Warps][32 * c + lane()]; }
  };

  T cells[Rows][Cols];

  /// This thread's first cell, within the tile.
  __device__ static int own_row() { return warp() * Rows; }
  __device__ static int own_col() { return lane() * Cols; }

  /// Starts the loads, which `arrange` completes. Cells outside the grid are 0.
  __device__ void load(polybench::Matrix<T> grid, TileSpan rows, TileSpan cols) {
    const T* first = grid[rows.origin + own_row()] + cols.origin + lane();
#pragma unroll
    for (int r = 0; r < Rows; r++)
#pragma unroll
      for (int c = 0; c < Cols; c++)
        cells[r][c] = own_row() + r < rows.inside && 32 * c + lane() < cols.inside
                          ? first[r * grid.stride() + 32 * c]
                          : T(0);
  }

  __device__ void scale(T factor) {
#pragma unroll
    for (int r = 0; r < Rows; r++)
#pragma unroll
      for (int c = 0; c < Cols; c++)
        cells[r][c] *= factor;
  }

  __device__ void arrange(Edges& unused) {
#pragma unroll
    for (int r = 0; r < Rows; r++)
      regroup<true>(cells[r], unused.top[warp()]);
  }

  /// Stores the cells that the spans keep.
  __device__ void store(Edges& unused, polybench::Matrix<T> grid, TileSpan rows, TileSpan cols) {
    T* first = grid[rows.origin + own_row()] + cols.origin + lane();
#pragma unroll
    for (int r = 0; r < Rows; r++)
      regroup<false>(cells[r], unused.top[warp()]);
    bool keeps_col[Cols];
#pragma unroll
    for (int c = 0; c < Cols; c++)
      keeps_col[c] = cols.keeps(32 * c + lane());
#pragma unroll
    for (int r = 0; r < Rows; r++, first += grid.stride()) {
      const bool keeps_row = rows.keeps(own_row() + r);
#pragma unroll
      for (int c = 0; c < Cols; c++)
        if (keeps_row && keeps_col[c]) __stwb(first + 32 * c, cells[r][c]);
    }
  }

  /// The other warps may read `edges` after a barrier.
  __device__ void share(Edges& edges) const {
#pragma unroll
    for (int c = 0; c < Cols; c++) {
      edges.top[warp()][32 * c + lane()] = cells[0][c];
      edges.bottom[warp()][32 * c + lane()] = cells[Rows - 1][c];
    }
  }

  /// The tile of `rule(neighbourhood)` for each of this thread's cells.
  template <class Rule> __device__ RegisterTile swept(const Edges& edges, Rule rule) const {
    RegisterTile result;
#pragma unroll
    for (int r = 0; r < Rows; r++) {
      const T before = __shfl_up_sync(whole_warp, cells[r][Cols - 1], 1);
      const T beyond = __shfl_down_sync(whole_warp, cells[r][0], 1);
#pragma unroll
      for (int c = 0; c < Cols; c++)
        result.cells[r][c] = rule(
            Neighbourhood<T>{cells[r][c], r > 0 ? cells[(r + Rows - 1) % Rows][c] : edges.above(c),
                             c > 0 ? cells[r][(c + Cols - 1) % Cols] : before,
                             c + 1 < Cols ? cells[r][(c + 1) % Cols] : beyond,
                             r + 1 < Rows ? cells[(r + 1) % Rows][c] : edges.below(c)});
    }
    return result;
  }

 private:
  __device__ static int warp() { return threadIdx.x / 32; }
};

/// A matrix cut into overlapping tiles, one for each block.
template <class Tile> struct TiledMatrix {
  TiledAxis down, across;

  TiledMatrix(Index rows, Index cols, int halo)
      : down(rows, Tile::height, halo), across(cols, Tile::width, halo) {}

  __host__ __device__ Index tiles() const { return down.tiles * across.tiles; }
  __device__ TileSpan rows(unsigned tile) const {
    return down.whole(tile / static_cast<unsigned>(across.tiles));
  }
  __device__ TileSpan cols(unsigned tile) const {
    return across.whole(tile % static_cast<unsigned>(across.tiles));
  }
};

/// Plans the passes of tiles over a matrix. Costs are in the time that a tile takes for a sweep.
template <class Tile> struct TilePlanner {
  Context& gpu;
  Index rows, cols;
  /// How many blocks the GPU holds: of a single pass, and of all passes in one launch.
  int resident_blocks, resident_for_all;
  double sweeps_per_trip;

  /// Those of the depth that the knob asks for, or else of the cheapest.
  Passes passes(Index sweeps) const {
    if (const int depth = gpu.knob("depth", {0, 7})) return {sweeps, depth};
    if (rows <= Tile::height && cols <= Tile::width) return {sweeps, 1 << 20};
    return cheapest_passes(sweeps, shorter_side, sweeps_per_trip,
                           [this](int halo) { return waves(halo); });
  }

  /// The halo if one launch should do all passes, as in cuda/halo_exchange.cuh; or else 0.
  int resident_halo(Index sweeps) const { return choose(sweeps).resident_halo; }

  double cost(Index sweeps) const { return sweeps == 0 ? 0 : choose(sweeps).cost; }

 private:
  static constexpr int shorter_side = Tile::height < Tile::width ? Tile::height : Tile::width;

  Index tiles(int halo) const { return TiledMatrix<Tile>(rows, cols, halo).tiles(); }
  Index waves(int halo) const { return polybench::ceil_div(tiles(halo), resident_blocks); }

  struct Choice {
    int resident_halo;
    double cost;
  };

  Choice choose(Index sweeps) const {
    const Passes planned = passes(sweeps);
    const Choice in_launches{0, waves(planned.halo()) * (sweeps + sweeps_per_trip * planned.count)};

    int widest = shorter_side / 4;
    while (widest > 0 && tiles(widest) > resident_for_all)
      widest--;
    if (widest == 0 || sweeps < 2 || sweeps >= 1 << 30) return in_launches;
    const int halo = Passes(sweeps, widest).halo(), asked = gpu.knob("resident", {-1, 0, 1});
    const Index exchanges = (sweeps - 1) / halo;
    const Choice in_one{halo, sweeps + sweeps_per_trip * (1 + 0.4 * exchanges)};
    return (asked < 0 ? in_one.cost < in_launches.cost : asked == 1) ? in_one : in_launches;
  }
};

}  // namespace cuda
