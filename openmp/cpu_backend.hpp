// Memory and cache flush on the CPU: with the team's threads when compiled with OpenMP.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "harness/api/backend.hpp"
#include "harness/api/view.hpp"
#include "polybench.h"

#ifdef _OPENMP
#include <omp.h>
#else
inline int omp_get_thread_num() { return 0; }
inline int omp_get_num_threads() { return 1; }
inline void omp_set_num_threads(int /*threads*/) {}
#endif

namespace polybench {

/// Calls `task(offset, bytes)` on each thread for its share of whole pages. Under a static schedule
/// a variant's threads get about the same shares.
template <class Task> void share_out(std::size_t bytes, Task task) {
#pragma omp parallel if (bytes > 65536)
  {
    const std::size_t share = round_up(ceil_div(bytes, omp_get_num_threads()), 4096);
    const std::size_t first = share * omp_get_thread_num();
    if (first < bytes) task(first, std::min(share, bytes - first));
  }
}

class CpuBackend : public Backend {
 public:
  Device device() const override {
    Device cpu;
    cpu.name = "CPU";
#ifdef _OPENMP
    cpu.threaded = true;
#endif
    return cpu;
  }

  void start(int threads) override { omp_set_num_threads(threads); }

  void on_each_thread(const std::function<void(int)>& task) override {
#pragma omp parallel
    task(omp_get_thread_num());
  }

  Block allocate(std::size_t bytes) override {
    void* data = polybench_alloc_untouched(bytes);
    if (!data) throw std::runtime_error("out of host memory");
    return {static_cast<std::byte*>(data), bytes};
  }

  void release(Block block) noexcept override { std::free(block.data); }

  void fill(Block block, std::uint64_t pattern) override {
    share_out(block.bytes, [=](std::size_t first, std::size_t bytes) {
      auto* words = reinterpret_cast<std::uint64_t*>(block.data + first);
      std::memcpy(std::fill_n(words, bytes / 8, pattern), &pattern, bytes % 8);
    });
  }

  void upload(Block to, const std::byte* from) override {
    share_out(to.bytes, [=](std::size_t first, std::size_t bytes) {
      std::memcpy(to.data + first, from + first, bytes);
    });
  }

  void download(std::byte* to, Block from) override { std::memcpy(to, from.data, from.bytes); }
  void copy(Block to, Block from) override { upload(to, from.data); }

  bool agree(Block a, Block b, ElementType type, double leeway) override {
    if (std::memcmp(a.data, b.data, a.bytes) == 0) return true;
    return with_type(type, [&]<class T>(T) {
      const std::size_t count = a.bytes / sizeof(T);
      const std::span ours(reinterpret_cast<const T*>(a.data), count),
          theirs(reinterpret_cast<const T*>(b.data), count);
      return std::is_floating_point_v<T> && std::ranges::equal(ours, theirs, [&](T x, T y) {
               using Bits = std::array<std::byte, sizeof(T)>;
               return std::abs(x - y) <= leeway || std::bit_cast<Bits>(x) == std::bit_cast<Bits>(y);
             });
    });
  }

  void flush(std::span<const Block> blocks) override {
    for (const Block& block : blocks)
      share_out(block.bytes, [=](std::size_t first, std::size_t bytes) {
        polybench_flush_range(block.data + first, bytes);
      });
  }

  void finish() override {}
};

}  // namespace polybench
