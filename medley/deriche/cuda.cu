// Memory is the limit, so the image passes through it only once. A block filters the rows of its
// tile, trades their ends with the tiles beside it, and then does the same with the columns.
// The filter forgets quickly: a few tiles away, a pixel's weight is far below the rounding of the
// result. So a block waits only for those few.
#include <algorithm>
#include <limits>

#include "axis.cuh"
#include "cuda/time_tiling.cuh"
#include "problem.hpp"
#include "tile.cuh"

/// Tiles are numbered along the rows of a panel, and the blocks take them in turn. So there must be
/// more blocks than a tile looks ahead. Panels overlap by the tiles that their rows need.
template <class T>
__global__ void __launch_bounds__(side, 40 / sizeof(T))
    filter_tiles(Deriche<T> p, const __grid_constant__ SegmentFilter<T> filter,
                 cuda::TiledAxis panels, Axis<T> across, Axis<T> down) {
  __shared__ StagedTile<T> staged;
  constexpr int run = StagedTile<T>::run;
  const unsigned in_panel = across.tiles * down.tiles, tiles = in_panel * panels.tiles;
  const auto top = [&](unsigned tile) { return Index{down.place(tile)} * side; };
  const auto left = [&](unsigned tile) {
    return (panels.whole(tile / in_panel).origin + across.place(tile)) * side;
  };
  const auto in_row = [&](int k) {
    return cuda::pack_at<run>(staged.at[threadIdx.x] + k / run * run).at[k % run];
  };

  staged.fetch(p.imgIn, top(blockIdx.x), left(blockIdx.x));
  for (unsigned tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    T cells[side];
    staged.await_fetch();
    across.post(tile, filter.alone(in_row, cells));
    filter.add(across.collect(tile, tiles, filter), cells);
#pragma unroll
    for (int k = 0; k < side; k++)
      staged.at[threadIdx.x][k] = cells[k];
    __syncthreads();
    down.post(tile, filter.alone([&](int k) { return staged.at[k][threadIdx.x]; }, cells));
    __syncthreads();
    // The next tile arrives while this one waits for those below it.
    if (const unsigned next = tile + gridDim.x; next < tiles)
      staged.fetch(p.imgIn, top(next), left(next));
    filter.add(down.collect(tile, tiles, filter), cells);
    if (panels.whole(tile / in_panel).keeps(across.place(tile)))
      store_column(cells, p.imgOut, top(tile), left(tile) + threadIdx.x);
  }
}

/// The tiles over which a pixel's weight becomes negligible. It falls by e^α with each step.
template <class T> int reach_of(T alpha, int most) {
  const double negligible = std::numeric_limits<T>::epsilon() / 65536;
  return alpha > 0 ? std::fmin(std::ceil(-std::log(negligible) / alpha / side), most) : most;
}

/// Panels of one width. They are wider than `widest` only if their overlap would fill them.
inline cuda::TiledAxis even_panels(int tiles, int widest, int reach) {
  const int count = cuda::TiledAxis(tiles, std::max(widest, 4 * reach + 1), reach).tiles;
  if (count == 1) return {tiles, tiles, reach};
  return {tiles, static_cast<int>(ceil_div(tiles - 2 * reach, count)) + 2 * reach, reach};
}

template <class T> void deriche(Deriche<T> p, cuda::Context& gpu) {
  const int down = ceil_div(p.imgIn.rows(), side), across = ceil_div(p.imgIn.cols(), side);
  const int reach_down = reach_of(p.alpha, down - 1), reach_across = reach_of(p.alpha, across - 1);
  const int resident = gpu.resident_blocks(filter_tiles<T>, side);

  // At most a third of the blocks should wait for the rows below them.
  const int widest =
      Index{down} * across <= resident ? across : resident / std::max(3 * reach_down, 1);
  const auto panels = even_panels(across, gpu.knob("wide_panels", {1, 0}) * widest, reach_across);
  const int width = panels.tile_size;
  const Index tiles = panels.tiles * width * down;
  const int blocks = std::min<Index>(tiles, resident);
  if (blocks < tiles && Index{reach_down} * width + reach_across >= blocks)
    gpu.skip("the filter reaches further than the GPU has room for");
  gpu.launch_together(filter_tiles<T>, blocks, side, 0, p, SegmentFilter<T>(p.alpha), panels,
                      {gpu, blocks, width, 1, reach_across},
                      {gpu, blocks, down, width, reach_down});
}
POLYBENCH_VARIANT(cuda, deriche);
