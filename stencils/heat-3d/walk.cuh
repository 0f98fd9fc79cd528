// A block walks through the planes of its tile with three sweeps under way, each a plane behind
// the one before, and keeps two planes of each in registers. The number of sweeps is odd, so that a
// launch goes from one grid to the other as a sweep does.
//
// Each sweep also gets a rim of cells from memory. For the first sweep these are the cells around
// the tile, which saves a layer of halo. For the others they are the grid's border, if it is there.
#pragma once

#include "cuda/async_copy.cuh"
#include "cuda/time_tiling.cuh"
#include "problem.hpp"

namespace walk {

using cuda::lane, cuda::pinned, cuda::TileSpan;

/// With five, a pass moves less, but the exchanges between threads take longer than that saves.
constexpr int depth = 3;
/// A thread holds two columns of a few rows. The warps lie one below another.
constexpr int own_rows = 4, warps = 8;
constexpr int width = 64, height = own_rows * warps, threads = 32 * warps;
/// The planes that are on their way from memory, and the room for them.
constexpr int ahead = 3, stages = 4;

/// The even columns, and then the odd ones.
template <class T> using Row = T[2][32];

template <class T> struct Rim {
  Row<T> rows[2];
  T cols[2][height];
};

/// What one sweep reads of other warps and tiles.
template <class T> struct Surroundings {
  Row<T> edges[2][warps][2];  // for two planes in turn: each warp's top and bottom row
  Rim<T> rims[stages];
};

template <class T> struct Shared {
  Surroundings<T> of_sweep[depth];
  alignas(16) T planes[stages][height][width];
};

template <class T, bool IsAligned> class Walk {
 public:
  /// Makes the planes from `begin` to before `end`. The rows are counted within the interior. The
  /// columns include the border, so that a tile's rows are as well aligned as the grid's.
  __device__ Walk(Shared<T>& shared, const T* from, T* to, int n, TileSpan rows, TileSpan cols,
                  int begin, int end)
      : shared_(shared), to_other_(to - from), n_(n), begin_(begin), end_(end) {
    from += first_ * plane_size_ + (rows.origin + 1) * n + cols.origin;
    next_ = from + (warp_ * own_rows * n + 2 * lane());

    // A thread fetches one cell of each rim.
    const bool in_row = threadIdx.x < 2 * width;
    const int place = threadIdx.x - (in_row ? 0 : 2 * width), length = in_row ? width : height;
    const int far = place / length, along = place % length;
    const TileSpan crossed = in_row ? rows : cols;
    const bool is_border = far ? crossed.last >= 0 : crossed.origin == 0;
    rims_ = pinned(far > 1 ? 0 : is_border ? depth : 1);
    next_rim_ = from + (in_row      ? (far ? height : -1) * n + along % 32 * 2 + along / 32
                        : is_border ? plane_size_ + along * n + far * (width - 1)
                                    : along * n + (far ? width : -1));
    side_ = pinned(lane() == 0 ? -1 - (cols.origin == 0) : lane() == 31 ? 1 + (cols.last >= 0) : 0);

    const unsigned own = cols.keeps(2 * lane()) + 2 * cols.keeps(2 * lane() + 1);
    unsigned kept = 0;
    for (int r = 0; r < own_rows; r++)
      if (rows.keeps(warp_ * own_rows + r)) kept |= (IsAligned && own == 3 ? 4 : own) << 3 * r;
    kept_ = pinned(kept);
  }

  __device__ void run() {
    cuda::await_earlier_kernel();
#pragma unroll 1
    for (int early = 0; early < ahead; early++)
      fetch(first_ + early);
    // The registers swap their roles with every plane.
#pragma unroll 1
    for (int plane = first_; plane < end_ + depth; plane += 2) {
      advance(plane, 0);
      if (plane + 1 == end_ + depth) break;
      advance(plane + 1, 1);
    }
    cuda::await_copy_groups<0>();
  }

 private:
  using Cells = T[own_rows][2];

  template <class Visit> __device__ static void each_cell(Visit visit) {
#pragma unroll
    for (int at = 0; at < 2 * own_rows; at++)
      visit(at / 2, at % 2);
  }

  /// Starts to fetch a plane, and the rims that the sweeps need when it arrives.
  __device__ void fetch(int plane) {
    constexpr int count = IsAligned ? 16 / sizeof(T) : 1;
    const int stage = plane & (stages - 1), row = lane() * count / width,
              col = lane() * count % width;
    T* const staged = shared_.planes[stage][warp_ * own_rows] + lane() * count;
    const T* const first = next_ + (row * n_ + col - 2 * lane());
#pragma unroll
    for (int at = 0; at < own_rows * width; at += 32 * count)
      cuda::copy_async_or_zero<count>(staged + at, first + at / width * n_ + at % width,
                                      plane < n_);
#pragma unroll
    for (int sweep = 0; sweep < depth; sweep++)
      if (sweep < rims_)
        cuda::copy_async_or_zero<1>(
            reinterpret_cast<T*>(shared_.of_sweep[sweep].rims + stage) + threadIdx.x,
            next_rim_ + (sweep % 2 * to_other_ - (sweep + 1) * plane_size_),
            static_cast<unsigned>(plane - sweep - 1) < n_ - 1);
    cuda::close_copy_group();
    next_ = pinned(next_ + plane_size_);
    next_rim_ = pinned(next_rim_ + plane_size_);
  }

  /// This thread's first cell in the input of a sweep, so many planes behind the one that arrives.
  __device__ T* own_cells(int sweep, int behind) const {
    return const_cast<T*>(next_) + (sweep % 2 * to_other_ - (ahead + behind) * plane_size_);
  }

  /// No sweep makes the grid's first and last plane, so the next sweep gets them from memory.
  __device__ void take_border_planes(int plane) {
#pragma unroll
    for (int sweep = 1; sweep < depth; sweep++) {
      const bool is_first = plane - sweep == 1;
      if (!is_first && plane - sweep != n_ - 1) continue;
      const T* row = own_cells(sweep, sweep + is_first);
      each_cell([&](int r, int c) {
        const T cell = __ldcg(row + c);
        if (is_first) latest_[sweep][r][c] = cell;
        pending_[sweep][r][c] += cell;
        if (c == 1) row = pinned(row + n_);
      });
    }
  }

  /// Takes in a plane, and moves each sweep on by one.
  __device__ __forceinline__ void advance(int plane, int parity) {
    if (plane <= depth || plane >= n_) take_border_planes(plane);
    cuda::await_copy_groups<ahead - 1>();
    __syncthreads();
    const int stage = plane & (stages - 1);
    Cells cells;
    each_cell([&](int r, int c) {
      cells[r][c] =
          cuda::pack_at<2>(shared_.planes[stage][warp_ * own_rows + r] + 2 * lane()).at[c];
    });
    fetch(plane + ahead);
    const Surroundings<T>& first = shared_.of_sweep[0];
    const Rim<T>& rim = first.rims[stage];
    const Places places{
        (warp_ == 0 ? rim.rows[0] : first.edges[!parity][warp_ - 1][1])[0] + lane(),
        (warp_ == warps - 1 ? rim.rows[1] : first.edges[!parity][warp_ + 1][0])[0] + lane(),
        rim.cols[0] + warp_ * own_rows};
#pragma unroll
    for (int sweep = 0; sweep < depth; sweep++)
      // The grid's last plane has been added to what is pending for the next sweep.
      step(sweep, parity, places, cells,
           sweep < depth - 1 && plane - sweep == n_ ? T(0) : T(0.125));
    store(cells, plane - depth >= begin_ ? kept_ : 0);
  }

  /// Where this thread finds its neighbours in the first sweep's surroundings.
  struct Places {
    const T *above, *below, *sides;
  };

  /// Takes in a plane, and replaces it with the sweep's result for the plane before.
  __device__ __forceinline__ void step(int sweep, int parity, Places places, Cells& cells,
                                       T weight) {
    const int shift = sweep * (sizeof(Surroundings<T>) / sizeof(T));
    Cells &latest = latest_[sweep], &pending = pending_[sweep];
    Cells beside, result;
    each_cell([&](int r, int c) {
      beside[r][c] = c == 0 ? __shfl_up_sync(cuda::whole_warp, latest[r][1], 1)
                            : __shfl_down_sync(cuda::whole_warp, latest[r][0], 1);
      const int outwards = c == 0 ? -side_ : side_;
      const T* const side = places.sides + shift + c * height + r;
      if (sweep == 0) cuda::load_shared_if(outwards == 1, beside[r][c], side);
      if (sweep > 0) cuda::load_shared_if(outwards == 2, cells[r][c], side);
    });
    each_cell([&](int r, int c) {
      const T up = r > 0 ? latest[max(r - 1, 0)][c] : places.above[shift + 32 * c];
      const T down =
          r + 1 < own_rows ? latest[(r + 1) % own_rows][c] : places.below[shift + 32 * c];
      const T left = c == 0 ? beside[r][0] : latest[r][0],
              right = c == 0 ? latest[r][1] : beside[r][1];
      // One cell's right + down is its diagonal neighbour's up + left, and is added only once.
      result[r][c] = weight * (pending[r][c] + ((up + left) + (right + down)) + cells[r][c]);
    });
    auto& edges = shared_.of_sweep[sweep].edges[parity][warp_];
    each_cell([&](int r, int c) {
      if (r == 0 || r == own_rows - 1) edges[r > 0][c][lane()] = cells[r][c];
      pending[r][c] = latest[r][c] + 2 * cells[r][c];
      latest[r][c] = cells[r][c];
      cells[r][c] = result[r][c];
    });
  }

  __device__ void store(const Cells& cells, unsigned kept) const {
    T* row = own_cells(depth, depth + 1);
#pragma unroll
    for (int r = 0; r < own_rows; r++, row += n_) {
      cuda::store_if<T, 1>(kept & 1U << 3 * r, row, {cells[r][0]});
      cuda::store_if<T, 1>(kept & 2U << 3 * r, row + 1, {cells[r][1]});
      if (IsAligned) cuda::store_if<T, 2>(kept & 4U << 3 * r, row, {cells[r][0], cells[r][1]});
    }
  }

  Shared<T>& shared_;
  const T *next_, *next_rim_;  // in the plane that is fetched next
  Index to_other_;             // from a cell to the same cell of the other grid
  int n_, begin_, end_;
  int warp_ = __shfl_sync(cuda::whole_warp, threadIdx.x / 32, 0);
  int first_ = max(begin_ - depth, 0);
  Index plane_size_ = n_ * n_;
  int rims_;       // how many sweeps need this thread's cell of the rim
  int side_;       // ∓1 in the first and last lane, or ∓2 if that holds the grid's border
  unsigned kept_;  // three bits a row: to store its first cell, its second, or both at once
  /// Of the input of each sweep, the plane that it updates next, and twice that plus the one
  /// before.
  Cells latest_[depth] = {}, pending_[depth] = {};
};

template <class T, bool IsAligned>
__global__ void __launch_bounds__(threads, sizeof(T) == 4 ? 2 : 1)
    sweep_columns(const T* from, T* to, int n, cuda::TiledAxis down, cuda::TiledAxis across,
                  int planes_each) {
  extern __shared__ __align__(16) double memory[];
  const int begin = 1 + blockIdx.z * planes_each;
  Walk<T, IsAligned>(*reinterpret_cast<Shared<T>*>(memory), from, to, n, down.whole(blockIdx.y),
                     across.whole(blockIdx.x).interior(), begin, min(begin + planes_each, n - 1))
      .run();
}

/// The grid must be at least as wide as a tile.
template <class T> struct Launch {
  static constexpr std::size_t shared_bytes = sizeof(Shared<T>);
  int n;
  decltype(&sweep_columns<T, true>) kernel;
  cuda::TiledAxis down, across;
  int resident, planes_each = 1;

  /// Cuts the planes into the lengths that finish soonest. Each length repeats some of its
  /// neighbours' work.
  Launch(int n, cuda::Context& gpu)
      : n(n),
        kernel(n * sizeof(T) % 16 == 0 ? sweep_columns<T, true> : sweep_columns<T, false>),
        down(n - 2, height, depth - 1),
        across(n, width, depth - 1),
        resident(gpu.resident_blocks(kernel, threads, shared_bytes)) {
    for (int planes = 2; planes <= n - 2; planes++)
      if (cost(planes) < cost(planes_each)) planes_each = planes;
  }

  Index cost(int planes) const {
    return ceil_div(down.tiles * across.tiles * ceil_div(n - 2, planes), resident) *
           (planes + 2 * depth + 2);
  }

  void operator()(cuda::LaunchChain chain, const T* from, T* to) const {
    chain.launch(kernel, dim3(across.tiles, down.tiles, ceil_div(n - 2, planes_each)), threads,
                 shared_bytes, from, to, n, down, across, planes_each);
  }
};

}  // namespace walk
