// A plain sweep is limited by memory. Here a block walks through the planes of its tile with three
// sweeps under way, each a plane behind the one before, and keeps the last two planes of each in
// registers. The number is odd, so that a launch goes from one grid to the other as a sweep does.
// A grid that just fills the registers stays in them instead: see resident.cuh.
#include "cuda/plane_ring.cuh"
#include "problem.hpp"
#include "resident.cuh"

using cuda::TileSpan;

/// A bit for each of this thread's cells that passes `test(row, col)`.
template <class Tile, class Test> __device__ unsigned cells_where(Test test) {
  unsigned bits = 0;
#pragma unroll
  for (int cell = 0; cell < Tile::own_rows * Tile::own_cols; cell++)
    bits |= unsigned{test(Tile::own_row() + cell / Tile::own_cols,
                          Tile::own_col() + cell % Tile::own_cols)}
            << cell;
  return bits;
}

template <class Tile> __device__ bool has_cell(unsigned bits, int r, int c) {
  return (bits & 1U << (r * Tile::own_cols + c)) != 0;
}

template <class T, class Tile, int Depth> struct SharedMemory {
  static constexpr int stages = Depth == 1 ? 4 : 5;
  cuda::StagedPlane<T, Tile> planes[stages];
  /// Of the target grid, only the border is fetched.
  cuda::StagedPlane<T, Tile> borders[Depth == 1 ? 1 : stages];
  typename Tile::Edges edges[2][Depth == 1 ? 1 : Depth - 1];
};

/// A block's way through the planes `begin` to `end` of its tile.
template <class T, class Tile, int Depth> struct Walk {
  using Shared = SharedMemory<T, Tile, Depth>;
  static constexpr int stages = Shared::stages, ahead = stages - 2;
  static_assert(Tile::own_cols == 2 && 2 * (Tile::height + Tile::width) <= Tile::threads);

  Shared& shared;
  /// The tile's corner in plane 0.
  const T* from;
  T* to;
  int n, begin, end;
  TileSpan rows, cols;

  unsigned sides =
      cells_where<Tile>([&](int j, int k) { return rows.is_border(j) || cols.is_border(k); });
  unsigned kept = cells_where<Tile>([&](int j, int k) { return rows.keeps(j) && cols.keeps(k); });
  /// The first cells of the pairs that one aligned store can write.
  unsigned pairs = n % 2 == 0 ? kept & kept >> 1 & 0x55555555 : 0;
  /// The cell of the grid's sides that this thread fetches.
  int side_row = -1, side_col = -1;
  /// Of the input of each sweep, the plane that it updates next and the one before.
  Tile middle[Depth] = {}, before[Depth] = {};
  int stage = 0;

  __device__ void run() {
    choose_side_cell();
    cuda::await_earlier_kernel();
#pragma unroll
    for (int early = 0; early < ahead; early++) {
      fetch(begin - Depth + early, early);
      fetch_border(begin - Depth + early, early);
    }
    // Each sweep joins in two planes after the one before.
#pragma unroll
    for (int early = 0; early < 2 * Depth; early++)
      advance(begin - Depth + early, early / 2);
    // After three planes, the registers are back in their roles.
    for (int plane = begin + Depth; plane < end + Depth; plane += 3) {
      advance(plane, Depth);
      if (plane + 1 == end + Depth) break;
      advance(plane + 1, Depth);
      if (plane + 2 == end + Depth) break;
      advance(plane + 2, Depth);
    }
    cuda::await_copy_groups<0>();
  }

  __device__ Index start_of(int plane) const {
    return std::uint64_t{static_cast<unsigned>(plane)} * static_cast<unsigned>(n * n);
  }
  __device__ bool is_border(int plane) const { return plane == 0 || plane == n - 1; }

  __device__ void choose_side_cell() {
    const int along = threadIdx.x / 2;
    const bool far = threadIdx.x % 2 == 1, in_row = along < Tile::width;
    const TileSpan crossed = in_row ? rows : cols;
    const int side = far ? crossed.last : crossed.origin == 0 ? 0 : -1;
    side_row = in_row ? side : along - Tile::width;
    side_col = in_row ? along : side;
    const bool is_repeated = !in_row && rows.is_border(side_row);
    if (side < 0 || side_row >= rows.inside || side_col >= cols.inside || is_repeated)
      side_row = -1;
  }

  __device__ void fetch(int plane, int slot) {
    shared.planes[slot].fetch(from + start_of(plane), n, rows, cols,
                              plane >= 0 && plane < min(end + Depth, n));
  }

  /// Starts to fetch the border that the first sweep needs when a plane arrives.
  __device__ void fetch_border(int plane, int slot) {
    if constexpr (Depth > 1) {
      const T* target = to + start_of(plane - 1);
      if (side_row >= 0 && plane > 1 && plane < min(end + Depth, n))
        cuda::copy_async<1>(shared.borders[slot].at(side_row, side_col),
                            target + (side_row * n + side_col));
      if (is_border(plane - 1)) shared.borders[slot].fetch(target, n, rows, cols);
    }
    cuda::close_copy_group();
  }

  /// Takes in a plane, and moves the first `active` sweeps on by one.
  __device__ __forceinline__ void advance(int plane, int active) {
    cuda::await_copy_groups<ahead - 1>();
    __syncthreads();
    const int free_stage = stage < 2 ? stage + ahead : stage - 2;
    const int previous = stage == 0 ? stages - 1 : stage - 1;
    Tile after = shared.planes[stage].tile();
    Tile border = Depth > 1 && active > 0 ? shared.borders[stage].tile() : Tile{};
    fetch(plane + ahead, free_stage);
#pragma unroll
    for (int sweep = 0; sweep < Depth; sweep++) {
      if (sweep > active) break;
      // The last sweep's border is never stored.
      const unsigned fixed = sweep == Depth - 1 ? 0 : is_border(plane - sweep - 1) ? ~0U : sides;
      const auto rule = [&](int r, int c, cuda::Neighbourhood<T> cell) {
        const T sum =
            before[sweep].cells[r][c] + 2 * cell.centre + cell.around() + after.cells[r][c];
        return has_cell<Tile>(fixed, r, c) ? border.cells[r][c] : T(0.125) * sum;
      };
      const Tile result =
          sweep == active ? after
          : sweep == 0    ? middle[0].swept(shared.planes[previous].edges(), rule)
                          : middle[sweep].swept(shared.edges[~plane & 1][max(sweep - 1, 0)], rule);
      // The border of the next sweep's output is that of this sweep's input.
      border = before[sweep];
      before[sweep] = middle[sweep];
      middle[sweep] = after;
      after = result;
    }
#pragma unroll
    for (int sweep = 1; sweep < Depth; sweep++)
      if (sweep <= active) middle[sweep].share(shared.edges[plane & 1][sweep - 1]);
    if (active == Depth) store(after, plane - Depth);
    fetch_border(plane + ahead, free_stage);
    stage = stage == stages - 1 ? 0 : stage + 1;
  }

  __device__ void store(const Tile& tile, int plane) const {
    const unsigned singles = kept & ~(pairs | pairs << 1);
    T* row = to + start_of(plane) + (Tile::own_row() * n + Tile::own_col());
#pragma unroll
    for (int r = 0; r < Tile::own_rows; r++, row += n) {
      if (has_cell<Tile>(pairs, r, 0)) cuda::pack_at<2>(row) = {tile.cells[r][0], tile.cells[r][1]};
      if (has_cell<Tile>(singles, r, 0)) row[0] = tile.cells[r][0];
      if (has_cell<Tile>(singles, r, 1)) row[1] = tile.cells[r][1];
    }
  }
};

template <class T, class Tile, int Depth>
__global__ void __launch_bounds__(Tile::threads, sizeof(T) == 4 && Tile::threads == 256 ? 2 : 1)
    sweep_columns(const T* from, T* to, int n, cuda::TiledMatrix<Tile> tiling, int planes_each) {
  extern __shared__ __align__(16) double memory[];
  const unsigned tiles = tiling.tiles();
  const TileSpan rows = tiling.rows(blockIdx.x % tiles).interior();
  const TileSpan cols = tiling.cols(blockIdx.x % tiles).interior();
  const int begin = 1 + blockIdx.x / tiles * planes_each, end = min(begin + planes_each, n - 1);
  const Index corner = rows.origin * n + cols.origin;
  Walk<T, Tile, Depth>{*reinterpret_cast<SharedMemory<T, Tile, Depth>*>(memory),
                       from + corner,
                       to + corner,
                       n,
                       begin,
                       end,
                       rows,
                       cols}
      .run();
}

template <class T, class Tile, int Depth> struct Launch {
  static constexpr std::size_t shared_bytes = sizeof(SharedMemory<T, Tile, Depth>);
  int n;
  cuda::TiledMatrix<Tile> tiling;
  int resident, planes_each = 1;

  /// Cuts the planes into the lengths that finish soonest. Each length repeats some of its
  /// neighbours' work.
  Launch(int n, cuda::Context& gpu)
      : n(n),
        tiling(n, n, Depth),
        resident(gpu.resident_blocks(sweep_columns<T, Tile, Depth>, Tile::threads, shared_bytes)) {
    for (int planes = 2; planes <= n - 2; planes++)
      if (cost(planes) < cost(planes_each)) planes_each = planes;
  }

  Index cost(int planes) const {
    return ceil_div(blocks(planes), resident) * (planes + Depth + 2) * Tile::height;
  }
  Index cost() const { return cost(planes_each); }
  Index blocks(int planes) const { return tiling.tiles() * ceil_div(n - 2, planes); }

  void operator()(cuda::LaunchChain chain, Heat3d<T> p, Index sweep) const {
    chain.launch(sweep_columns<T, Tile, Depth>, blocks(planes_each), Tile::threads, shared_bytes,
                 (sweep % 2 == 0 ? p.A : p.B).data(), (sweep % 2 == 0 ? p.B : p.A).data(), n,
                 tiling, planes_each);
  }
};

template <class T> using SingleSweep = Launch<T, cuda::RegisterTile<T, 2, 2, 8>, 1>;

template <class T, class Tile, int Depth>
void run_tiled(const Launch<T, Tile, Depth>& deep, Heat3d<T> p, cuda::Context& gpu) {
  const SingleSweep<T>& single = gpu.once<SingleSweep<T>>(p.A.rows(), gpu);
  cuda::run_chain(gpu, [&](cuda::LaunchChain chain) {
    Index sweep = 0;
    for (; sweep + Depth <= 2 * p.steps; sweep += Depth)
      deep(chain, p, sweep);
    for (; sweep < 2 * p.steps; sweep++)
      single(chain, p, sweep);
  });
}

template <class T> void heat_3d(Heat3d<T> p, cuda::Context& gpu) {
  using Low = Launch<T, cuda::RegisterTile<T, 4, 2, 8>, 3>;
  using Tall = Launch<T, cuda::RegisterTile<T, 5, 2, 7>, 3>;
  const int n = p.A.rows();
  if (n < 3) return;
  const int asked = gpu.knob("resident", {-1, 0, 1});
  if (asked < 0 ? resident::pays(p, gpu) : asked == 1)
    if (const int bricks = resident::bricks_for(p, gpu)) return resident::run(p, bricks, gpu);
  if (Tall::shared_bytes > gpu.shared_bytes_per_block())
    return run_tiled(gpu.once<SingleSweep<T>>(n, gpu), p, gpu);
  const Low& low = gpu.once<Low>(n, gpu);
  const Tall& tall = gpu.once<Tall>(n, gpu);
  const int rows = gpu.knob("tile_rows", {0, 32, 35});
  if (rows == 0 ? low.cost() < tall.cost() : rows == 32)
    run_tiled(low, p, gpu);
  else
    run_tiled(tall, p, gpu);
}
POLYBENCH_VARIANT(cuda, heat_3d);
