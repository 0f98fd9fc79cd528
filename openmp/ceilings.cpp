// The most that all of the CPU's threads can read and compute, at the native vector width.
#include <omp.h>

#include <cstring>
#include <experimental/simd>

#include "harness/api/ceiling_probe.hpp"
#include "openmp/simd.hpp"

namespace polybench {
namespace {

namespace stdx = std::experimental;

constexpr std::size_t line = 64 / sizeof(unsigned), page = 4096 / sizeof(unsigned);

/// Reads consecutive runs of `length` words side by side, and gives their bytes. Some prefetchers
/// do better on several streams.
template <int Streams, int LinesAhead = 0> double read_runs(unsigned* first, std::size_t length) {
  openmp::Simd<unsigned> seen = 0;
  for (std::size_t at = 0; at < length; at += line)
    for (int stream = 0; stream < Streams; stream++) {
      const unsigned* const words = first + stream * length + at;
      if constexpr (LinesAhead > 0) openmp::prefetch_to_l2(words + LinesAhead * line);
      for (std::size_t part = 0; part < line; part += openmp::lanes<unsigned>)
        seen |= openmp::load(words + part);
    }
  if (all_of(seen == 0)) *first = 0;  // never true; it keeps the loads alive
  return Streams * length * sizeof(unsigned);
}

/// Each thread reads the share that it touched first.
template <int Streams> double read_streams(Block block) {
  auto* const words = reinterpret_cast<unsigned*>(block.data);
  double bytes = 0;
#pragma omp parallel reduction(+ : bytes)
  {
    const std::size_t share = block.bytes / sizeof(unsigned) / omp_get_num_threads() / page * page;
    // An odd number of lines, so that the streams do not compete for one set of the cache.
    const std::size_t length = ((share / Streams / line - 1) | 1) * line;
    bytes += read_runs<Streams>(words + share * omp_get_thread_num(), length);
  }
  return bytes;
}

/// For cores of unequal speed, and for those that read faster when told what comes next.
double read_pieces(Block block) {
  constexpr std::size_t streams = 4, length = 4097 * line, piece_words = streams * length;
  auto* const words = reinterpret_cast<unsigned*>(block.data);
  const std::size_t pieces = block.bytes / sizeof(unsigned) / piece_words;
  double bytes = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : bytes)
  for (std::size_t piece = 0; piece < pieces; piece++)
    bytes += read_runs<streams, 32>(words + piece * piece_words, length);
  return bytes;
}

// Enough independent chains to hide the latency of every vector unit, and few enough for the
// registers.
#if defined(__AVX512F__) || defined(__aarch64__)
constexpr int chains = 24;
#else
constexpr int chains = 12;
#endif
constexpr int steps_a_round = 10'000;

template <class T> T run_chains() {
  using Pack = stdx::native_simd<T>;
  // Unknown to the compiler, which could otherwise do the steps itself.
  const volatile T one = 1;
  const Pack small = T(one), large = one * T(1 << 20), factor = one / T(2);
  Pack chain[chains];
  for (int i = 0; i < chains; i++)
    chain[i] = small * T(i);
  for (int step = 0; step < steps_a_round; step++) {
#pragma GCC unroll 24
    for (Pack& value : chain)
      if constexpr (std::is_integral_v<T>)
        value = min(value + small, large);
      else
        value = value * factor + small;
  }
  Pack sum = 0;
  for (const Pack& value : chain)
    sum += value;
  return reduce(sum);
}

/// Rounds are handed out one by one, since cores may differ in speed.
template <class T> double compute(Block sink, int rounds) {
  const int all_rounds = rounds * omp_get_max_threads();
  double total = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : total)
  for (int round = 0; round < all_rounds; round++)
    total += run_chains<T>();
  std::memcpy(sink.data, &total, sizeof total);
  return 2.0 * stdx::native_simd<T>::size() * chains * steps_a_round * all_rounds;
}

void start_team() {
#pragma omp parallel
  asm volatile("");  // a region with no statement would be dropped
}

}  // namespace

extern "C" POLYBENCH_EXPORT void polybench_ceiling_probe(CeilingProbe& probe) {
  probe.reads = {read_streams<1>, read_streams<2>, read_streams<4>, read_streams<8>, read_pieces};
  probe.arithmetic = {{ElementType::float64, compute<double>},
                      {ElementType::float32, compute<float>},
                      {ElementType::int32, compute<int>}};
  probe.empty_run = start_team;
}

}  // namespace polybench
