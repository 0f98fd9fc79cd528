// A block walks through the planes of its tile with several sweeps under way, each a plane behind
// the one before, and keeps two planes of each in registers. The number of sweeps is odd, so that a
// launch goes from one grid to the other as a sweep does.
#pragma once

#include "problem.hpp"
#include "rims.cuh"

namespace walk {

template <class T, int Depth, bool IsAligned> class Walk {
  static_assert(Depth % 2 == 1);

 public:
  /// Makes the planes from `begin` to before `end`. The rows are counted within the interior. The
  /// columns include the border, so that a tile's rows are as well aligned as the grid's.
  __device__ Walk(Shared<T, Depth>& shared, const T* from, T* to, int n, TileSpan down,
                  TileSpan across, int begin, int end)
      : shared_(shared),
        to_other_(to - from),
        n_(n),
        begin_(begin),
        end_(end),
        next_(from + first_ * plane_size_ + (down.origin + 1) * n + across.origin),
        rims_(shared, next_, to_other_, n, down, across, warp_),
        has_right_border_(across.last >= 0),
        holds_border_(across.is_border(2 * lane()) || across.is_border(2 * lane() + 1)) {
    next_ += warp_ * rows * n + 2 * lane();
    const unsigned own = across.keeps(2 * lane()) + 2 * across.keeps(2 * lane() + 1);
    unsigned kept = 0;
    for (int r = 0; r < rows; r++)
      if (down.keeps(warp_ * rows + r)) kept |= own << 2 * r;
    kept_ = pinned(kept);
  }

  __device__ void run() {
    cuda::await_earlier_kernel();
#pragma unroll 1
    for (int early = 0; early < ahead; early++)
      fetch(first_ + early);
    has_right_border_ ? pass_planes<1>() : pass_planes<0>();
    cuda::await_copy_groups<0>();
  }

 private:
  static constexpr int rows = own_rows<T>, sweep_pitch = sizeof(Surroundings<T>) / sizeof(Pair<T>);
  using Cells = Pair<T>[rows];

  /// `Border` is the one of a thread's columns in which the grid's border can lie.
  template <int Border> __device__ void pass_planes() {
#pragma unroll 1
    for (int plane = first_; plane < end_ + Depth;) {
      advance<Border, true>(plane++);
      if (plane < Depth) continue;
      // The registers swap their roles with every plane.
#pragma unroll 1
      for (; plane + 1 < fetched_end_; plane += 2) {
        advance<Border, false>(plane);
        advance<Border, false>(plane + 1);
      }
    }
  }

  __device__ void fetch(unsigned plane) {
    constexpr int count = IsAligned ? 2 : 1;
    T* const staged = shared_.planes[plane % stages][warp_ * rows] + lane() * count;
    const T* const first = next_ + (count - 2) * lane();
#pragma unroll
    for (int at = 0; at < rows * width; at += 32 * count)
      cuda::copy_async_or_zero<count>(staged + at, first + at / width * n_ + at % width,
                                      plane < fetched_end_);
    rims_.fetch(plane);
    cuda::close_copy_group();
    next_ = pinned(next_ + plane_size_);
  }

  /// This thread's first cell in the plane that a sweep takes in.
  __device__ T* own_cells(int sweep) const {
    return const_cast<T*>(next_) + (sweep % 2 * to_other_ - (stages + sweep) * plane_size_);
  }

  /// This thread's places in the first sweep's surroundings, and in the sides.
  struct Places {
    const Pair<T>*above, *below;
    Pair<T>* own;
    const T* sides;
  };

  /// Takes in a plane, and moves each sweep on by one.
  template <int Border, bool IsNearEnd> __device__ __forceinline__ void advance(unsigned plane) {
    const int stage = plane % stages, parity = plane % 2;
    auto& [of_warps, rims] = shared_.of_sweep[0];
    const Places places{
        (warp_ == 0 ? rims[stage][0] : of_warps[parity][warp_ - 1][1]) + lane(),
        (warp_ == warps - 1 ? rims[stage][1] : of_warps[parity][warp_ + 1][0]) + lane(),
        of_warps[1 - parity][warp_][0] + lane(), shared_.sides[stage][0] + warp_ * rows};
    cuda::await_copy_groups<ahead - 1>();
    __syncthreads();
    // The fetch comes second, so that the arithmetic starts at once.
    add_own_plane(0, places);
    fetch(plane + ahead);
    Cells cells;
#pragma unroll
    for (int r = 0; r < rows; r++)
      cells[r] = cuda::pack_at<2>(shared_.planes[stage][warp_ * rows + r] + 2 * lane());
#pragma unroll
    for (int sweep = 1; sweep < Depth; sweep++)
      add_own_plane(sweep, places);
#pragma unroll
    for (int sweep = 0; sweep < Depth; sweep++) {
      // No sweep makes the grid's first and last plane.
      if (IsNearEnd && sweep > 0 && (plane == sweep || plane - sweep == n_ - 1))
        load(cells, own_cells(sweep));
      add_next_plane(sweep, places, cells);
      if (sweep > 0) take_border<Border>(latest_[sweep], sweep, places);
    }
    // The border is stored as it was found, since half a pair would take another instruction.
    take_border<Border>(cells, Depth, places);
    store(cells, static_cast<int>(plane) - Depth >= begin_ ? kept_ : 0);
  }

  /// Adds the four neighbours in the plane that a sweep updates.
  __device__ __forceinline__ void add_own_plane(int sweep, Places places) {
    const Cells& latest = latest_[sweep];
    const Pair<T> above = places.above[sweep * sweep_pitch];
    const Pair<T> below = places.below[sweep * sweep_pitch];
    Cells beside;
#pragma unroll
    for (int r = 0; r < rows; r++) {
      beside[r] = {__shfl_up_sync(cuda::whole_warp, latest[r].at[1], 1),
                   __shfl_down_sync(cuda::whole_warp, latest[r].at[0], 1)};
      if (sweep > 0) continue;
      cuda::load_shared_if(lane() == 0, beside[r].at[0], places.sides + r);
      cuda::load_shared_if(lane() == 31, beside[r].at[1], places.sides + height<T> + r);
    }
#pragma unroll
    for (int at = 0; at < 2 * rows; at++) {
      const int r = at / 2, c = at % 2;
      const T up = (r > 0 ? latest[max(r - 1, 0)] : above).at[c];
      const T down = (r + 1 < rows ? latest[(r + 1) % rows] : below).at[c];
      const T left = (c == 0 ? beside : latest)[r].at[0];
      const T right = (c == 0 ? latest : beside)[r].at[1];
      // One cell's right + down is its diagonal neighbour's up + left, and is added only once.
      pending_[sweep][r].at[c] += (up + left) + (right + down);
    }
  }

  /// Takes in a plane, and replaces it with the sweep's result for the plane before.
  __device__ __forceinline__ void add_next_plane(int sweep, Places places, Cells& cells) {
    places.own[sweep * sweep_pitch] = cells[0];
    places.own[sweep * sweep_pitch + 32] = cells[rows - 1];
#pragma unroll
    for (int at = 0; at < 2 * rows; at++) {
      T& cell = cells[at / 2].at[at % 2];
      T& latest = latest_[sweep][at / 2].at[at % 2];
      T& pending = pending_[sweep][at / 2].at[at % 2];
      const T result = T(0.125) * (pending + cell);
      pending = latest + 2 * cell;
      latest = cell;
      cell = result;
    }
  }

  /// For the cells that so many sweeps have made.
  template <int Border> __device__ void take_border(Cells& cells, int sweeps, Places places) const {
#pragma unroll
    for (int r = 0; r < rows; r++)
      cuda::load_shared_if(holds_border_, cells[r].at[Border],
                           places.sides + (1 + sweeps) * height<T> + r);
  }

  __device__ void load(Cells& cells, const T* row) const {
#pragma unroll
    for (int r = 0; r < rows; r++, row = pinned(row + n_))
      cells[r] = {__ldcg(row), __ldcg(row + 1)};
  }

  __device__ void store(const Cells& cells, unsigned kept) const {
    T* row = own_cells(Depth);
#pragma unroll
    for (int r = 0; r < rows; r++, row += n_)
      if (IsAligned) {
        cuda::store_if(kept & 1U << 2 * r, row, cells[r]);
      } else {
        cuda::store_if<T, 1>(kept & 1U << 2 * r, row, {cells[r].at[0]});
        cuda::store_if<T, 1>(kept & 2U << 2 * r, row + 1, {cells[r].at[1]});
      }
  }

  Shared<T, Depth>& shared_;
  Index to_other_;  // from a cell to the same cell of the other grid
  int n_, begin_, end_;
  int warp_ = __shfl_sync(cuda::whole_warp, threadIdx.x / 32, 0);
  int first_ = max(begin_ - Depth, 0), fetched_end_ = min(end_ + Depth, n_);
  Index plane_size_ = n_ * n_;
  const T* next_;  // in the plane that is fetched next
  RimFetcher<T, Depth, IsAligned> rims_;
  bool has_right_border_, holds_border_;
  unsigned kept_;  // a bit for each cell that this thread stores
  /// For each sweep, the plane of its input that it updates next, and that plane's sums so far.
  Cells latest_[Depth] = {}, pending_[Depth] = {};
};

template <class T, int Depth, bool IsAligned>
__global__ void __launch_bounds__(threads, 1)
    sweep_columns(const T* from, T* to, int n, cuda::TiledAxis down, cuda::TiledAxis across,
                  int planes_each) {
  extern __shared__ __align__(16) double memory[];
  const int begin = 1 + blockIdx.z * planes_each;
  Walk<T, Depth, IsAligned>(*reinterpret_cast<Shared<T, Depth>*>(memory), from, to, n,
                            down.whole(blockIdx.y), across.whole(blockIdx.x), begin,
                            min(begin + planes_each, n - 1))
      .run();
}

template <class T, int Depth> struct Launch {
  static constexpr int depth = Depth;
  static constexpr std::size_t shared_bytes = sizeof(Shared<T, Depth>);
  int n;
  decltype(&sweep_columns<T, Depth, true>) kernel;
  cuda::TiledAxis down, across;
  int resident, planes_each = 1;

  static bool fits(int n, cuda::Context& gpu) {
    return n > width && shared_bytes <= gpu.shared_bytes_per_block();
  }

  /// Cuts the planes into the lengths that finish soonest. Each length repeats some of its
  /// neighbours' work.
  Launch(int n, cuda::Context& gpu)
      : n(n),
        kernel(n % 2 == 0 ? sweep_columns<T, Depth, true> : sweep_columns<T, Depth, false>),
        down(n - 2, height<T>, Depth - 1),
        across(n, width, Depth - 1),
        resident(gpu.resident_blocks(kernel, threads, shared_bytes)) {
    for (int planes = 2; planes <= n - 2; planes++)
      if (planes_in_turn(planes) < planes_in_turn(planes_each)) planes_each = planes;
  }

  /// To fetch and store a plane takes as long as a few sweeps of it, or many if L2 cannot help.
  double cost_a_sweep(cuda::Context& gpu) const {
    const double trip = sizeof(T) * n * n * n > 2.0 * gpu.device().l2CacheSize ? 12 : 3;
    return planes_in_turn(planes_each) * (Depth + trip) / Depth;
  }

  void operator()(cuda::LaunchChain chain, const T* from, T* to) const {
    chain.launch(kernel, dim3(across.tiles, down.tiles, ceil_div(n - 2, planes_each)), threads,
                 shared_bytes, from, to, n, down, across, planes_each);
  }

 private:
  Index planes_in_turn(int each) const {
    return ceil_div(down.tiles * across.tiles * ceil_div(n - 2, each), resident) *
           (each + 2 * Depth + 2);
  }
};

}  // namespace walk
