// The GEMM core that the dense kernels share. Arithmetic is the limit, and the way to it has three
// parts: tiles of sums that stay in registers (gemm/engines.cuh), operands that reach shared memory
// several steps ahead (gemm/panel.cuh), and a schedule that keeps every SM busy to the end
// (gemm/schedule.cuh).
#pragma once

#include <type_traits>

#include "cuda/gemm/kernel.cuh"
#include "cuda/gemm/output.cuh"
#include "cuda/variant.cuh"

namespace cuda {

/// C ← α · op(A) · op(B) + βC, where A and B are given as they are stored.
template <class T, bool TransposeA = false, bool TransposeB = false> struct Product {
  static constexpr bool a_is_transposed = TransposeA, b_is_transposed = TransposeB;

  Matrix<const T> A, B;
  gemm_core::ScaledOutput<T> output;

  Index depth() const { return TransposeA ? A.rows() : A.cols(); }
};

namespace gemm_core {

template <class Tiling, class Product> void launch(Context& gpu, const Product& product) {
  using Engine = typename Tiling::Engine;
  constexpr std::size_t shared_bytes = Tiling::template shared_bytes<Product>;
  const auto kernel = multiply<Tiling, Product>;
  const int steps = ceil_div(product.depth(), Tiling::depth);
  const Schedule& schedule = gpu.once<Schedule>(
      product.output.C.rows(), product.output.C.cols(), +Engine::rows, +Engine::cols,
      gpu.resident_blocks(kernel, Engine::threads, shared_bytes),
      Schedule::Overheads{.piece = 32 / Tiling::depth, .cut = 96 / Tiling::depth},
      [=](int row, int col) { return Piece{row, col, 0, steps, 0, 0, 0}; });
  const auto slots = gpu.scratch<uint4>(Index{schedule.slots()} * Engine::runs * Engine::threads);
  kernel<<<schedule.blocks(), Engine::threads, shared_bytes>>>(
      product, schedule.pieces(), slots.data(), gpu.counters(schedule.slots()).data());
}

}  // namespace gemm_core

template <class T, bool TransposeA, bool TransposeB>
void multiply(Context& gpu, const Product<T, TransposeA, TransposeB>& product) {
  using namespace gemm_core;
  const int tiling = gpu.knob("tiling", {0, 1, 2, 3, 4, 5});
  if constexpr (std::is_same_v<T, double>) {
    if (tiling == 0) return launch<Tiling<TensorEngine<128, 128, 64, 32>, 16, 4, 1>>(gpu, product);
    if (tiling == 1) return launch<Tiling<TensorEngine<128, 128, 64, 32>, 32, 3, 1>>(gpu, product);
    if (tiling == 2) return launch<Tiling<TensorEngine<128, 64, 64, 32>, 16, 3, 2>>(gpu, product);
    if (tiling == 3) return launch<Tiling<TensorEngine<64, 64, 32, 32>, 16, 3, 3>>(gpu, product);
    if (tiling == 4) return launch<Tiling<TensorEngine<128, 128, 32, 32>, 16, 4, 1>>(gpu, product);
    return launch<Tiling<FmaEngine<T, 64, 64, 8, 4>, 16, 2, 3>>(gpu, product);
  } else {
    if (tiling == 0) return launch<Tiling<FmaEngine<T, 128, 128, 8, 8>, 16, 3, 2>>(gpu, product);
    if (tiling == 1) return launch<Tiling<FmaEngine<T, 128, 128, 8, 8>, 32, 3, 1>>(gpu, product);
    if (tiling == 2) return launch<Tiling<FmaEngine<T, 128, 128, 16, 8>, 16, 3, 2>>(gpu, product);
    if (tiling == 3) return launch<Tiling<FmaEngine<T, 256, 128, 16, 8>, 16, 3, 1>>(gpu, product);
    if (tiling == 4) return launch<Tiling<FmaEngine<T, 128, 64, 8, 8>, 16, 3, 3>>(gpu, product);
    return launch<Tiling<FmaEngine<T, 64, 64, 8, 4>, 16, 3, 4>>(gpu, product);
  }
}

}  // namespace cuda
