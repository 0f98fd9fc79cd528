// The most that the GPU can read and compute. In double that may be the work of its tensor cores,
// which keep full precision; in float it never is, since TF32 does not.
#include "cuda/variant.cuh"
#include "harness/api/ceiling_probe.hpp"

namespace polybench {
namespace {

constexpr int block_threads = 256, steps_a_round = 64;

unsigned full_grid() {
  static const cuda::DeviceProperties device;
  return 8 * device.multiProcessorCount;
}

/// A block reads one contiguous piece, with all of a thread's loads in flight at once.
template <int Loads> __global__ void read_pieces(uint4* words) {
  const uint4* own = words + Index{blockIdx.x} * block_threads * Loads + threadIdx.x;
  unsigned seen = 0;
#pragma unroll
  for (int load = 0; load < Loads; load++) {
    const uint4 value = __ldcs(own + load * block_threads);
    seen |= value.x | value.y | value.z | value.w;
  }
  if (seen == 0) words->x = 0;  // never true; it keeps the loads alive
}

template <int Loads> double read_block(Block block) {
  constexpr std::size_t piece_bytes = sizeof(uint4) * block_threads * Loads;
  const unsigned pieces = block.bytes / piece_bytes;
  read_pieces<Loads><<<pieces, block_threads>>>(reinterpret_cast<uint4*>(block.data));
  return static_cast<double>(pieces) * piece_bytes;
}

constexpr int scalar_chains = 8;

// The operands are arguments, or the compiler could do the steps itself.
template <class T> __global__ void scalar_steps(T* sink, int rounds, T one, T limit) {
  T chain[scalar_chains];
#pragma unroll
  for (int i = 0; i < scalar_chains; i++)
    chain[i] = one * (threadIdx.x + i);
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int step = 0; step < steps_a_round * scalar_chains; step++) {
      T& value = chain[step % scalar_chains];
      if constexpr (std::is_integral_v<T>)
        value = __viaddmin_s32(value, one, limit);
      else
        value = value * one + one;
    }
  }
  T sum = 0;
#pragma unroll
  for (const T value : chain)
    sum += value;
  if (sum < 0) *sink = sum;
}

template <class T> double scalar_units(Block sink, int rounds) {
  scalar_steps<<<full_grid(), block_threads>>>(reinterpret_cast<T*>(sink.data), rounds, T(1),
                                               T(1 << 20));
  return 2.0 * full_grid() * block_threads * scalar_chains * steps_a_round * rounds;
}

constexpr int matrix_chains = 4;

/// One warp's c += a b in the widest shape of the architecture, with every cell of a and b equal.
__device__ void matrix_step([[maybe_unused]] double (&c)[4], [[maybe_unused]] double cell) {
#if __CUDA_ARCH__ >= 900
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, "
      "{%0,%1,%2,%3};"
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
      : "d"(cell));
#elif __CUDA_ARCH__ >= 800
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%2}, {%0,%1};"
               : "+d"(c[0]), "+d"(c[1])
               : "d"(cell));
#endif
}

__global__ void matrix_steps(double* sink, int rounds, double one) {
  double chain[matrix_chains][4];
#pragma unroll
  for (int cell = 0; cell < 4 * matrix_chains; cell++)
    chain[cell / 4][cell % 4] = one * cell;
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int step = 0; step < steps_a_round; step++)
      matrix_step(chain[step % matrix_chains], one);
  }
  double sum = 0;
#pragma unroll
  for (int cell = 0; cell < 4 * matrix_chains; cell++)
    sum += chain[cell / 4][cell % 4];
  if (sum < 0) *sink = sum;
}

/// It goes by the architecture that the code was compiled for, which may be older than the card.
int multiply_adds_a_matrix_step() {
  cudaFuncAttributes attributes;
  cuda::check(cudaFuncGetAttributes(&attributes, matrix_steps));
  return attributes.ptxVersion >= 90 ? 16 * 8 * 8 : attributes.ptxVersion >= 80 ? 8 * 8 * 4 : 0;
}

double tensor_cores(Block sink, int rounds) {
  static const int multiply_adds = multiply_adds_a_matrix_step();
  matrix_steps<<<full_grid(), block_threads>>>(reinterpret_cast<double*>(sink.data), rounds, 1);
  return 2.0 * full_grid() * block_threads / 32 * multiply_adds * steps_a_round * rounds;
}

__global__ void nothing() {}

void launch_nothing() { nothing<<<1, 1>>>(); }

}  // namespace

extern "C" POLYBENCH_EXPORT void polybench_ceiling_probe(CeilingProbe& probe) {
  probe.reads = {read_block<2>, read_block<4>, read_block<8>};
  probe.arithmetic = {{ElementType::float64, scalar_units<double>},
                      {ElementType::float32, scalar_units<float>},
                      {ElementType::int32, scalar_units<int>}};
  if (multiply_adds_a_matrix_step() > 0)
    probe.arithmetic.push_back({ElementType::float64, tensor_cores, true});
  probe.empty_run = launch_nothing;
}

}  // namespace polybench
