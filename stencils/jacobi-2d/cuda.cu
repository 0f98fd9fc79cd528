// One sweep a launch is limited by memory and by the launches themselves. Here a block keeps its
// tile in registers for a dozen sweeps or so, and only the result goes back to memory.
#include "cuda/register_tile.cuh"
#include "cuda/variant.cuh"
#include "problem.hpp"

/// The borders of A and B that cross a tile. They are the grid's border after even and odd sweeps.
template <class T, class Tile> struct Borders {
  T rows[2][2][Tile::width], cols[2][2][Tile::height];  // by grid, then by side

  __device__ void load(const Jacobi2d<T>& p, int top, int left) {
    const int n = p.A.rows();
    for (int index = threadIdx.x; index < 4 * Tile::width; index += Tile::threads) {
      const int grid = index / Tile::width / 2, side = index / Tile::width % 2,
                at = index % Tile::width;
      const T* row = (grid == 0 ? p.A : p.B)[side * (n - 1)];
      rows[grid][side][at] = left + at >= 0 && left + at < n ? row[left + at] : T(0);
    }
    for (int index = threadIdx.x; index < 4 * Tile::height; index += Tile::threads) {
      const int grid = index / Tile::height / 2, side = index / Tile::height % 2,
                at = index % Tile::height;
      cols[grid][side][at] =
          top + at >= 0 && top + at < n ? (grid == 0 ? p.A : p.B)[top + at][side * (n - 1)] : T(0);
    }
    __syncthreads();
  }

  template <int Rows, int Cols>
  __device__ void impose(T (&cells)[Rows][Cols], int grid, int top, int left, int n) const {
#pragma unroll
    for (int side = 0; side < 2; side++) {
      const unsigned row = side * (n - 1) - top - Tile::own_row();
      const unsigned col = side * (n - 1) - left - Tile::own_col();
      if (row < Rows)
#pragma unroll
        for (int r = 0; r < Rows; r++)
#pragma unroll
          for (int c = 0; c < Cols; c++)
            if (r == row) cells[r][c] = rows[grid][side][Tile::own_col() + c];
      if (col < Cols)
#pragma unroll
        for (int c = 0; c < Cols; c++)
#pragma unroll
          for (int r = 0; r < Rows; r++)
            if (c == col) cells[r][c] = cols[grid][side][Tile::own_row() + r];
    }
  }
};

template <class T, class Tile> struct SharedMemory {
  typename Tile::Shared of_tile;
  Borders<T, Tile> borders;
};

template <class T, class Tile>
__global__ void __launch_bounds__(Tile::threads, 1)
    sweep_tiles(Jacobi2d<T> p, Matrix<T> from, Matrix<T> to, int first_grid, int sweeps, int halo) {
  extern __shared__ double memory[];
  auto& shared = *reinterpret_cast<SharedMemory<T, Tile>*>(memory);
  const int n = from.rows();
  const int top = 1 - halo + blockIdx.y * (Tile::height - 2 * halo);
  const int left = 1 - halo + blockIdx.x * (Tile::width - 2 * halo);
  const bool on_border =
      top <= 0 || left <= 0 || top + Tile::height >= n || left + Tile::width >= n;

  Tile tile;
  tile.load(shared.of_tile, from, top, left);
  if (on_border) shared.borders.load(p, top, left);
  for (int sweep = 0; sweep < sweeps; sweep++) {
    if (on_border) shared.borders.impose(tile.cells, (first_grid + sweep) % 2, top, left, n);
    // One cell's right + down is its diagonal neighbour's up + left, and is added only once.
    tile.sweep(shared.of_tile, sweep, [](T centre, T up, T left, T right, T down) {
      return T(0.2) * (centre + (up + left) + (right + down));
    });
  }
  tile.store(shared.of_tile, to, top, left, halo);
}

template <class Tile, class T> void run_tiled(Jacobi2d<T> p, cuda::Context& gpu) {
  constexpr std::size_t shared_bytes = sizeof(SharedMemory<T, Tile>);
  const auto kernel = sweep_tiles<T, Tile>;
  const Index inner = p.A.rows() - 2, sweeps = 2 * p.steps;
  const int resident = gpu.resident_blocks(kernel, Tile::threads, shared_bytes);
  int depth = gpu.knob("depth", {0, 6, 8, 12, 16});
  if (depth == 0) depth = cuda::best_depth<Tile>(inner, inner, resident, 10);

  // The interiors of A and B take turns, so an even number of launches ends in A.
  const Index launches = round_up(ceil_div(sweeps, depth), 2);
  const int halo = ceil_div(sweeps, launches);
  const dim3 tiles(ceil_div(inner, Tile::width - 2 * halo),
                   ceil_div(inner, Tile::height - 2 * halo));
  for (Index launch = 0, done = 0; launch < launches; launch++) {
    const int now = sweeps / launches + (launch < sweeps % launches ? 1 : 0);
    kernel<<<tiles, Tile::threads, shared_bytes>>>(
        p, launch % 2 == 0 ? p.A : p.B, launch % 2 == 0 ? p.B : p.A, done % 2, now, halo);
    done += now;
  }
}

template <class T> void jacobi_2d(Jacobi2d<T> p, cuda::Context& gpu) {
  using Large = cuda::RegisterTile<T, 8, 5, 16>;
  using Small = cuda::RegisterTile<T, 4, 3, 16>;
  if (p.A.rows() < 3) return;
  // The small tile is for grids that would leave most SMs idle, and for cards with little shared
  // memory.
  const bool fills_gpu =
      p.A.size() > Index{gpu.multiprocessors()} * Large::height * Large::width / 6;
  const int rows = gpu.knob("tile_rows", {0, Small::height, Large::height});
  if ((rows == 0 ? fills_gpu : rows == Large::height) &&
      sizeof(SharedMemory<T, Large>) <= gpu.device().sharedMemPerBlockOptin)
    run_tiled<Large>(p, gpu);
  else
    run_tiled<Small>(p, gpu);
}
POLYBENCH_VARIANT(cuda, jacobi_2d);
