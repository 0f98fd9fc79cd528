// The cells around a tile that its sweeps cannot make. The first sweep gets its neighbours on all
// sides from memory, which saves a layer of halo. The others get the grids' border, where the tile
// has it. A tile is smaller than the grid, so it has at most one border along an axis.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/time_tiling.cuh"

namespace walk {

using cuda::lane, cuda::pinned, cuda::TileSpan;

/// A thread holds two columns of a few rows. The warps lie one below another.
template <class T> constexpr int own_rows = sizeof(T) == 8 ? 4 : 6;
constexpr int warps = 8, threads = 32 * warps, width = 64;
template <class T> constexpr int height = own_rows<T> * warps;
/// The planes that are on their way from memory, and the room for them.
constexpr int ahead = 3, stages = 4;

template <class T> using Pair = cuda::Pack<T, 2>;
template <class T> using Row = Pair<T>[32];

/// The top and bottom rows that one sweep reads.
template <class T> struct Surroundings {
  Row<T> of_warps[2][warps][2];  // for two planes in turn
  Row<T> rims[stages][2];
};

template <class T, int Depth> struct Shared {
  alignas(16) T planes[stages][height<T>][width];
  Surroundings<T> of_sweep[Depth];
  /// The columns to the left and right of the tile, and then the border of each sweep's result.
  T sides[stages][2 + Depth][height<T>];
};

/// A warp's share of the rims: at most a row and a column. The first two warps serve the first
/// sweep, and each further one the result of a sweep.
template <class T, int Depth, bool IsAligned> class RimFetcher {
  static_assert(2 + Depth <= warps);

 public:
  /// `corner` is the tile's in the first plane, and `to_other` leads from there to the other grid.
  __device__ RimFetcher(Shared<T, Depth>& shared, const T* corner, Index to_other, int n,
                        TileSpan rows, TileSpan cols, int warp)
      : shared_(shared), n_(n), warp_(warp) {
    const int sweep = max(warp - 1, 0);
    const bool is_below = sweep == 0 ? warp : rows.last >= 0;
    const bool is_right = sweep == 0 ? warp : cols.last >= 0;
    const int edge = is_right * (width - 1);
    corner += sweep % 2 * to_other;

    row_lag_ = sweep == 0 || (sweep < Depth && rows.has_border()) ? sweep + 1 : never;
    next_row_ = corner - (sweep + 1) * plane_size_ + (is_below ? height<T> : -1) * n + 2 * lane();
    row_place_ = pinned<unsigned>(__cvta_generic_to_shared(
        shared.of_sweep[min(sweep, Depth - 1)].rims[0][is_below] + lane()));

    const bool has_side = sweep == 0 ? !cols.is_border(edge) : sweep <= Depth && cols.has_border();
    side_lag_ = has_side ? max(sweep, 1) : never;
    next_side_ = corner - max(sweep, 1) * plane_size_ + lane() * n +
                 (sweep > 0 ? edge : edge + (is_right ? 1 : -1));
  }

  /// Starts to fetch what the sweeps need when this plane arrives. Planes must come in order.
  __device__ void fetch(unsigned plane) {
    constexpr int count = IsAligned ? 2 : 1;
    const int stage = plane % stages;
    // nvcc 12.0 hangs for older cards if the stage is added to the pointer.
    T* const row = cuda::in_shared<T>(row_place_ + stage * sizeof(Row<T>[2]));
    if (plane - row_lag_ < n_)
#pragma unroll
      for (int at = 0; at < 2; at += count)
        cuda::copy_async<count>(row + at, next_row_ + at);
    if (plane - side_lag_ < n_)
#pragma unroll
      for (int at = 0; at < height<T>; at += 32)
        if (at + 32 <= height<T> || at + lane() < height<T>)
          cuda::copy_async<1>(shared_.sides[stage][warp_] + lane() + at, next_side_ + at * n_);
    next_row_ = pinned(next_row_ + plane_size_);
    next_side_ = pinned(next_side_ + plane_size_);
  }

 private:
  static constexpr int never = 1 << 30;

  Shared<T, Depth>& shared_;
  int n_, warp_;
  Index plane_size_ = n_ * n_;
  const T *next_row_, *next_side_;
  unsigned row_place_;
  int row_lag_, side_lag_;  // in planes
};

}  // namespace walk
