// A plain step moves three fields through memory twice. Here a block keeps a tile of all three in
// registers for about ten steps. If the GPU holds the whole grid, the tiles then trade only their
// halos. A large grid is stepped in strips instead: see stream.cuh.
#include "cuda/halo_exchange.cuh"
#include "stream.cuh"
#include "tile.cuh"

template <class T, class Tile>
__global__ void __launch_bounds__(Tile::threads, 384 / Tile::threads)
    step_tiles(Fields<T> from, Fields<T> to, const T* fict, cuda::TiledMatrix<Tile> tiling,
               int steps) {
  __shared__ typename Tile::Edges edges[2];
  const TileSpan rows = tiling.rows(blockIdx.x), cols = tiling.cols(blockIdx.x);
  cuda::await_earlier_kernel();
  FieldTile<T, Tile> tile;
  tile.load(edges, from, rows, cols);
  tile.run(edges, fict, steps, rows, cols);
  tile.store(edges, to, rows, cols);
}

template <class T, class Tile>
__global__ void __launch_bounds__(Tile::threads, 384 / Tile::threads)
    step_resident_tiles(Fields<T> fields, const T* fict, cuda::TiledMatrix<Tile> tiling, int steps,
                        cuda::HaloExchange<T, Tile, 3> halos) {
  __shared__ typename Tile::Edges edges[2];
  const TileSpan rows = tiling.rows(blockIdx.x), cols = tiling.cols(blockIdx.x);
  FieldTile<T, Tile> tile;
  tile.load(edges, fields, rows, cols);
  for (int done = 0, pass = 0;; pass++) {
    tile.run(edges, fict + done, min(tiling.down.halo, steps - done), rows, cols);
    done += tiling.down.halo;
    if (done >= steps) break;
    halos.exchange(pass, rows, cols, tile.ex, tile.ey, tile.hz);
  }
  tile.store(edges, fields, rows, cols);
}

/// Measured on an H200, in the time that a tile takes for a step.
constexpr double steps_per_trip = 9;
template <class T> constexpr double steps_per_row = sizeof(T) == 8 ? 1 : 0.77;

template <class Tile, class T> cuda::TilePlanner<Tile> planner(Fdtd2d<T> p, cuda::Context& gpu) {
  return {gpu,
          p.hz.rows(),
          p.hz.cols(),
          gpu.resident_blocks(step_tiles<T, Tile>, Tile::threads),
          gpu.resident_blocks(step_resident_tiles<T, Tile>, Tile::threads),
          steps_per_trip};
}

template <class Tile, class T>
void run_passes(const cuda::TilePlanner<Tile>& tiles, Fdtd2d<T> p, cuda::Context& gpu) {
  const auto kernel = step_tiles<T, Tile>;
  const Index nx = p.hz.rows(), ny = p.hz.cols(), steps = p.fict.size();
  const auto& strips = gpu.once<stream::Strips<T>>(
      nx, ny, 32 * stream::cols, int{stream::depth},
      gpu.resident_blocks(stream::step_strips<T>, stream::Strips<T>::threads));
  const Index streamed = strips.passes(tiles, steps, steps_per_row<T>);
  if (const int halo = streamed == 0 ? tiles.resident_halo(steps) : 0) {
    const cuda::TiledMatrix<Tile> tiling(nx, ny, halo);
    return gpu.launch_together(step_resident_tiles<T, Tile>, tiling.tiles(), Tile::threads, 0,
                               {p.ex, p.ey, p.hz}, p.fict.data(), tiling, steps, {gpu, tiling});
  }
  const Fields<T> fields[2] = {
      {p.ex, p.ey, p.hz}, {gpu.scratch<T>(nx, ny), gpu.scratch<T>(nx, ny), gpu.scratch<T>(nx, ny)}};
  const Index done = streamed * stream::depth;
  cuda::run_chain(gpu, [&](cuda::LaunchChain chain) {
    for (Index pass = 0; pass < streamed; pass++)
      chain.launch(stream::step_strips<T>, strips.blocks(), stream::Strips<T>::threads, 0,
                   fields[pass % 2], fields[1 - pass % 2], &p.fict[pass * stream::depth], strips);
    if (done == steps) return;
    const cuda::Passes passes = tiles.passes(steps - done);
    const cuda::TiledMatrix<Tile> tiling(nx, ny, passes.halo());
    for (Index pass = 0; pass < passes.count; pass++)
      chain.launch(kernel, tiling.tiles(), Tile::threads, 0, fields[pass % 2], fields[1 - pass % 2],
                   p.fict.data() + done + passes[pass].first_sweep, tiling, passes[pass].sweeps);
  });
}

template <class T> void fdtd_2d(Fdtd2d<T> p, cuda::Context& gpu) {
  constexpr int cols = sizeof(T) == 8 ? 3 : 5;
  // An SM holds one tall tile, or three flat ones for a grid of few rows.
  const auto tall = planner<cuda::RegisterTile<T, 7, cols, 12>>(p, gpu);
  const auto flat = planner<cuda::RegisterTile<T, 7, cols, 4>>(p, gpu);
  const int warps = gpu.knob("warps", {0, 4, 12});
  if (warps == 0 ? flat.cost(p.fict.size()) <= tall.cost(p.fict.size()) : warps == 4)
    run_passes(flat, p, gpu);
  else
    run_passes(tall, p, gpu);
}
POLYBENCH_VARIANT(cuda, fdtd_2d);
