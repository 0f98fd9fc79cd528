// The kernel of the GEMM core: each block works through its pieces of the schedule.
#pragma once

#include "cuda/gemm/engines.cuh"
#include "cuda/gemm/panel.cuh"
#include "cuda/gemm/schedule.cuh"

namespace cuda::gemm_core {

/// An engine with its pipeline: `Stages` pairs of panels in shared memory, each `Depth` deep.
template <class TileEngine, int Depth, int Stages, int BlocksPerSm> struct Tiling {
  using Engine = TileEngine;
  using T = typename Engine::Element;
  static constexpr int depth = Depth, stages = Stages, blocks_per_sm = BlocksPerSm;

  template <int Width, bool StoredAlongK>
  using PanelOf = Panel<T, Width, Depth, Engine::threads, StoredAlongK,
                        StoredAlongK && Engine::reads_any_layout>;
  template <class Product> using PanelA = PanelOf<Engine::rows, !Product::a_is_transposed>;
  template <class Product> using PanelB = PanelOf<Engine::cols, Product::b_is_transposed>;

  template <class Product>
  static constexpr int stage_size = PanelA<Product>::size + PanelB<Product>::size;
  template <class Product>
  static constexpr std::size_t shared_bytes = Stages * stage_size<Product> * sizeof(T);
};

/// While one stage is multiplied, the copies for the next ones are under way.
template <class Tiling, class Product>
__device__ void accumulate(typename Tiling::Engine& engine, const Product& product,
                           const Piece& piece) {
  using T = typename Tiling::T;
  using PanelA = typename Tiling::template PanelA<Product>;
  using PanelB = typename Tiling::template PanelB<Product>;
  constexpr int stages = Tiling::stages, stage_size = Tiling::template stage_size<Product>;
  extern __shared__ Pack<char, 16> panels[];
  T* const shared = reinterpret_cast<T*>(panels);

  // The first turns only fetch, so that the long code of the copies stands once.
  int fetched = 0, used = 1;
  for (int step = 1 - stages; step < piece.steps; step++) {
    await_copy_groups<stages - 2>();
    __syncthreads();
    if (const int ahead = step + stages - 1; ahead < piece.steps) {
      const int k = (piece.first_step + ahead) * Tiling::depth;
      PanelA::fetch(shared + fetched * stage_size, product.A, piece.row, k);
      PanelB::fetch(shared + fetched * stage_size + PanelA::size, product.B, piece.col, k);
    }
    close_copy_group();
    if (step >= 0)
      engine.template add_product<PanelA, PanelB, Tiling::depth>(
          shared + used * stage_size, shared + used * stage_size + PanelA::size);
    fetched = used;
    used = used == stages - 1 ? 0 : used + 1;
  }
}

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

  // A block that finds all others done need not store its own sums.
  if (!__syncthreads_or(threadIdx.x == 0 && atomicAdd(arrived, 0) == others)) {
#pragma unroll
    for (int index = 0; index < Engine::runs; index++)
      __stcg(slot(piece.own_slot) + index * Engine::threads,
             reinterpret_cast<const uint4&>(engine.sums[index]));
    __threadfence();
    __syncthreads();
    if (!__syncthreads_or(threadIdx.x == 0 && atomicAdd(arrived, 1) == others)) return false;
  }
  __threadfence();
  if (threadIdx.x == 0) *arrived = 0;  // ready for another launch
  for (int other = piece.first_slot; other < piece.first_slot + piece.pieces; other++) {
    if (other == piece.own_slot) continue;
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
__global__ void __launch_bounds__(Tiling::Engine::threads, Tiling::blocks_per_sm)
    multiply(const __grid_constant__ Product product, const Piece* pieces, uint4* slots,
             unsigned* arrivals) {
  using Engine = typename Tiling::Engine;
  for (pieces += blockIdx.x;; pieces += gridDim.x) {
    const Piece piece = *pieces;
    if (piece.steps == 0) return;
    Engine engine{};
    product.output.template prefetch<Engine>(piece);
    accumulate<Tiling>(engine, product, piece);
    if (piece.pieces <= 1 || join_pieces(engine, piece, slots, arrivals))
      product.output.store(engine, piece);
  }
}

}  // namespace cuda::gemm_core
