// The GEMM kernel for compiled tiles: each block works through its pieces of the schedule.
#pragma once

#include "cuda/gemm/output.cuh"
#include "cuda/gemm/pipeline.cuh"
#include "cuda/overlap.cuh"

namespace cuda::gemm_core {

/// Joins the pieces of a cut tile. The block that arrives last gets the whole sum, and true. No
/// block waits for another, so any occupancy is safe.
template <class Engine>
__device__ bool join_pieces(Engine& engine, const Piece& piece, uint4* slots, unsigned* arrivals) {
  using Sums = Pack<typename Engine::Element, Engine::run>;
  static_assert(sizeof(Sums) == sizeof(uint4));
  const auto slot = [&](int number) {
    return slots + Index{number} * Engine::runs * Engine::threads + threadIdx.x;
  };
  unsigned* const arrived = arrivals + piece.first_slot;
  const unsigned others = piece.pieces - 1;

  // The pieces are always added in their order, so that every run gives the same bits. Only the
  // first two can start from their own sums, and need not store them if all others are done.
  const bool starts_the_sum = piece.own_slot - piece.first_slot < 2;
  if (!__syncthreads_or(threadIdx.x == 0 && starts_the_sum && observe(arrived) == others)) {
#pragma unroll
    for (int index = 0; index < Engine::runs; index++)
      __stcg(slot(piece.own_slot) + index * Engine::threads,
             reinterpret_cast<const uint4&>(engine.sums[index]));
    __syncthreads();
    bool last = false;
    if (threadIdx.x == 0) {
      __threadfence();
      last = atomicAdd(arrived, 1) == others;
      if (last) __threadfence();
    }
    if (!__syncthreads_or(last)) return false;
  }
  if (threadIdx.x == 0) *arrived = 0;  // ready for another launch
  if (!starts_the_sum) engine = {};
#pragma unroll 1
  for (int other = piece.first_slot; other < piece.first_slot + piece.pieces; other++) {
    if (starts_the_sum && other == piece.own_slot) continue;
#pragma unroll
    for (int index = 0; index < Engine::runs; index++) {
      const uint4 bits = __ldcg(slot(other) + index * Engine::threads);
#pragma unroll
      for (int element = 0; element < Engine::run; element++)
        engine.sums[index].at[element] += reinterpret_cast<const Sums&>(bits).at[element];
    }
  }
  return true;
}

template <class Tiling, class Product>
using TileOf = FinishedTile<typename Tiling::Engine, decltype(Product::output)::mirrors>;

/// The finished tile takes the place of the panels.
template <class Tiling, class Product> constexpr std::size_t shared_bytes() {
  constexpr std::size_t panels = Pipeline<Tiling, Product>::shared_bytes;
  constexpr std::size_t tile = sizeof(TileOf<Tiling, Product>);
  return panels > tile ? panels : tile;
}

/// With `parts`, a piece's sums go to the matrix there that has the number of its slot.
template <class Tiling, class Product, class T = typename Product::Element>
__global__ void __launch_bounds__(Tiling::Engine::threads, Tiling::blocks_per_sm)
    multiply(const __grid_constant__ Product product, const Piece* pieces, uint4* slots,
             unsigned* arrivals, T* parts) {
  using Engine = typename Tiling::Engine;
  extern __shared__ __align__(128) uint4 shared_memory[];
  auto& tile = *reinterpret_cast<TileOf<Tiling, Product>*>(shared_memory);
  pieces += blockIdx.x;
  Piece piece = *pieces;
  await_earlier_kernel();
  for (;; piece = *(pieces += gridDim.x)) {
    Engine engine{};
    Pipeline<Tiling, Product>::run(engine, product, piece, reinterpret_cast<char*>(shared_memory));
    if (piece.pieces <= 1 || join_pieces(engine, piece, slots, arrivals)) {
      tile.take(engine);
      __syncthreads();
      if (parts != nullptr)
        store_part(tile, piece, product.output.C.rows(), product.output.C.cols(), parts);
      else
        product.output.store(tile, piece);
    }
    if (piece.is_last) return;
    __syncthreads();
  }
}

}  // namespace cuda::gemm_core
