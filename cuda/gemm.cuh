// The GEMM core that the dense kernels share. Arithmetic is the limit, and the way to it has three
// parts: tiles of sums that stay in registers (gemm/engines.cuh), operands that arrive before they
// are needed (gemm/pipeline.cuh), and a plan that keeps every SM busy to the end (gemm/plan.cuh).
#pragma once

#include <cstdint>
#include <type_traits>

#include "cuda/gemm/kernel.cuh"
#include "cuda/gemm/plan.cuh"

namespace cuda {

using gemm_core::InPlaceOutput;
using gemm_core::MirroredOutput;
using gemm_core::ScaledOutput;

/// The sums op(A) · op(B), where A and B are given as they are stored. By default they go to
/// C ← α · sums + βC.
template <class T, bool TransposeA = false, bool TransposeB = false, class Output = ScaledOutput<T>>
struct Product {
  using Element = T;
  static constexpr bool a_is_transposed = TransposeA, b_is_transposed = TransposeB;
  static constexpr int terms = 1;

  Matrix<const T> A, B;
  Output output;
  /// Skips the zeros below the diagonal of op(A), but for the first `zeros_read`.
  bool a_is_upper_triangular = false;

  __host__ __device__ Index depth() const { return TransposeA ? A.rows() : A.cols(); }
};

/// The sums ABᵀ + BAᵀ, where A and B have the same shape and stride.
template <class T> struct SymmetrisedProduct : Product<T, false, true> {
  static constexpr int terms = 2;
};

namespace gemm_core {

template <class Tiling, class Product> Candidate describe(Context& gpu) {
  using Engine = typename Tiling::Engine;
  constexpr std::size_t bytes = shared_bytes<Tiling, Product>();
  const bool fits = bytes <= gpu.shared_bytes_per_block();
  const int resident =
      fits ? gpu.resident_blocks(multiply<Tiling, Product>, Engine::threads, bytes) : 0;
  return {Engine::rows,
          Engine::cols,
          Tiling::depth,
          sizeof(typename Engine::Element),
          resident / gpu.multiprocessors(),
          Tiling::percent_of_peak / 100.0};
}

template <class Tiling, class Product>
void launch(Context& gpu, const Product& product, const Plan& plan) {
  using Engine = typename Tiling::Engine;
  const DeviceSchedule& schedule = plan.on_device;
  constexpr std::size_t bytes = shared_bytes<Tiling, Product>();
  uint4* slots = gpu.scratch<uint4>(Index{schedule.slots} * Engine::runs * Engine::threads).data();
  unsigned* arrivals = gpu.counters(schedule.slots).data();
  if (product.output.in_place())
    return gpu.launch_together(multiply<Tiling, Product>, schedule.blocks, Engine::threads, bytes,
                               product, schedule.pieces, slots, arrivals);
  // Blocks that start early crowd onto the SMs that are free first, if there is room for more of
  // them than the plan counts on.
  LaunchChain chain(gpu);
  chain.overlaps &= plan.fills_sms;
  chain.launch(multiply<Tiling, Product>, schedule.blocks, Engine::threads, bytes, product,
               schedule.pieces, slots, arrivals);
}

/// The last of the tilings must fit any card that gets here.
template <class... Tilings, class Product> void launch_best(Context& gpu, const Product& product) {
  Candidate candidates[] = {describe<Tilings, Product>(gpu)...};
  constexpr int count = sizeof...(Tilings);
  if (const int forced = gpu.knob("tiling", {0, 1, 2}) - 1;
      forced >= 0 && forced < count && candidates[forced].most_blocks_per_sm > 0)
    for (int index = 0; index < count; index++)
      if (index != forced) candidates[index].most_blocks_per_sm = 0;

  const auto& output = product.output;
  const Work work{output.C.rows(),
                  output.C.cols(),
                  product.depth(),
                  Product::terms,
                  product.a_is_upper_triangular,
                  output.lower_only,
                  output.in_place()};
  const Plan& plan = gpu.once<Plan>(work, candidates, count, gpu.multiprocessors());
  int index = 0;
  ((index++ == plan.candidate ? launch<Tilings>(gpu, product, plan) : void()), ...);
}

}  // namespace gemm_core

/// Of a triangular operand, no zero is read that lies this far from the diagonal.
constexpr Index zeros_read = 128;

/// Rows and columns are numbered with an int.
constexpr Index most_rows = 0x7fffff00;

/// The widest C that an `InPlaceOutput` can take: all tiles of a row must be on the card at once.
inline Index widest_in_place(Context& gpu) { return 64 * gpu.multiprocessors(); }

/// No size may be zero.
template <class Product> void multiply(Context& gpu, const Product& product) {
  using namespace gemm_core;
  using T = typename Product::Element;
  if constexpr (std::is_same_v<T, float>)
    launch_best<Tiling<FmaEngine<T, 128, 128, 8, 8>, 16, 3, 2, 4, 2>,
                Tiling<FmaEngine<T, 64, 64, 8, 4>, 16, 3, 4, 4, 2, 75>>(gpu, product);
  else if (has_fp64_tensor_cores(gpu))
    launch_best<Tiling<TensorEngine<128, 128, 64, 32>, 16, 4, 1, 8, 3>,
                Tiling<TensorEngine<96, 96, 48, 48>, 16, 4, 2, 8, 3, 80>>(gpu, product);
  else
    launch_best<Tiling<FmaEngine<T, 64, 64, 4, 4>, 8, 3, 2, 8, 1>>(gpu, product);
}

}  // namespace cuda
