// One sweep a launch is limited by memory and by the launches themselves. Here a block keeps its
// tile in registers for a dozen sweeps or so, and only the result goes back to memory.
#include "cuda/register_tile.cuh"
#include "problem.hpp"

using cuda::TileSpan;

/// The borders of A and B that cross a tile. They are the grid's border after even and odd sweeps.
template <class T, class Tile> struct Borders {
  T of_rows[2][2][Tile::width], of_cols[2][2][Tile::height];  // by grid, then by side

  __device__ void load(const Jacobi2d<T>& p, TileSpan rows, TileSpan cols) {
    // A quarter of the block takes each side of each grid.
    constexpr int quarter = Tile::threads / 4;
    const int grid = threadIdx.x / quarter / 2, side = threadIdx.x / quarter % 2;
    const Matrix<T> source = grid == 0 ? p.A : p.B;
    const Index border = side * (source.rows() - 1);
    for (int at = threadIdx.x % quarter; at < Tile::width; at += quarter)
      of_rows[grid][side][at] = at < cols.inside ? source[border][cols.origin + at] : T(0);
    for (int at = threadIdx.x % quarter; at < Tile::height; at += quarter)
      of_cols[grid][side][at] = at < rows.inside ? source[rows.origin + at][border] : T(0);
    __syncthreads();
  }

  __device__ void impose(Tile& tile, int grid, TileSpan rows, TileSpan cols) const {
    if (rows.origin == 0) impose_row(tile, 0, of_rows[grid][0]);
    if (rows.last >= 0) impose_row(tile, rows.last, of_rows[grid][1]);
    if (cols.origin == 0) impose_col(tile, 0, of_cols[grid][0]);
    if (cols.last >= 0) impose_col(tile, cols.last, of_cols[grid][1]);
  }

 private:
  // Assignments under an `if` would merge into one with a variable index, and push the tile out of
  // the registers.
  __device__ static T choose(bool take, T value, T otherwise) { return take ? value : otherwise; }

  __device__ static void impose_row(Tile& tile, int row, const T* values) {
    if (row / Tile::own_rows != threadIdx.x / 32) return;
#pragma unroll
    for (int c = 0; c < Tile::own_cols; c++)
#pragma unroll
      for (int r = 0; r < Tile::own_rows; r++)
        tile.cells[r][c] =
            choose(r == row % Tile::own_rows, values[Tile::own_col() + c], tile.cells[r][c]);
  }

  __device__ static void impose_col(Tile& tile, int col, const T* values) {
    if (col / Tile::own_cols != cuda::lane()) return;
#pragma unroll
    for (int r = 0; r < Tile::own_rows; r++)
#pragma unroll
      for (int c = 0; c < Tile::own_cols; c++)
        tile.cells[r][c] =
            choose(c == col % Tile::own_cols, values[Tile::own_row() + r], tile.cells[r][c]);
  }
};

template <class T, class Tile> struct SharedMemory {
  typename Tile::Edges edges[2];
  Borders<T, Tile> borders;
};

template <class T, class Tile>
__global__ void __launch_bounds__(Tile::threads, 1)
    sweep_tiles(Jacobi2d<T> p, cuda::TiledMatrix<Tile> tiling, cuda::Pass pass) {
  extern __shared__ double memory[];
  auto& shared = *reinterpret_cast<SharedMemory<T, Tile>*>(memory);
  const TileSpan rows = tiling.rows(blockIdx.x), cols = tiling.cols(blockIdx.x);
  const bool on_border = rows.has_border() || cols.has_border();
  cuda::await_earlier_kernel();

  Tile tile;
  tile.load(pass.number % 2 == 0 ? p.A : p.B, rows, cols);
  if (on_border) shared.borders.load(p, rows, cols);
  tile.arrange(shared.edges[1]);
  for (int sweep = 0; sweep < pass.sweeps; sweep++) {
    if (on_border) shared.borders.impose(tile, (pass.first_sweep + sweep) & 1, rows, cols);
    tile.share(shared.edges[sweep % 2]);
    __syncthreads();
    tile = tile.swept(shared.edges[sweep % 2], [](int, int, cuda::Neighbourhood<T> cell) {
      return T(0.2) * (cell.centre + cell.around());
    });
  }
  tile.store(shared.edges[pass.sweeps % 2], pass.number % 2 == 0 ? p.B : p.A, rows.interior(),
             cols.interior());
}

template <class Tile, class T> void run_tiled(Jacobi2d<T> p, cuda::Context& gpu) {
  constexpr std::size_t shared_bytes = sizeof(SharedMemory<T, Tile>);
  constexpr double sweeps_per_trip = 8;
  const auto kernel = sweep_tiles<T, Tile>;
  const Index n = p.A.rows();
  const int resident = gpu.resident_blocks(kernel, Tile::threads, shared_bytes);
  const auto passes = cuda::plan_passes<Tile>(gpu, 2 * p.steps, n, n, resident, sweeps_per_trip);
  const cuda::TiledMatrix<Tile> tiling(n, n, passes.halo());
  cuda::run_chain(gpu, [&](cuda::LaunchChain chain) {
    for (Index pass = 0; pass < passes.count; pass++)
      chain.launch(kernel, tiling.tiles(), Tile::threads, shared_bytes, p, tiling, passes[pass]);
  });
}

template <class T> void jacobi_2d(Jacobi2d<T> p, cuda::Context& gpu) {
  using Large = cuda::RegisterTile<T, 17, 5, 8>;
  using Small = cuda::RegisterTile<T, 8, 3, 8>;
  if (p.A.rows() < 3) return;
  // The small tile is for grids that would leave most SMs idle.
  const bool fills_gpu =
      p.A.size() > Index{gpu.multiprocessors()} * Large::height * Large::width / 6;
  const int rows = gpu.knob("tile_rows", {0, Small::height, Large::height});
  if (rows == 0 ? fills_gpu : rows == Large::height)
    run_tiled<Large>(p, gpu);
  else
    run_tiled<Small>(p, gpu);
}
POLYBENCH_VARIANT(cuda, jacobi_2d);
