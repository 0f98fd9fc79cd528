// Memory and cache flush on the CPU: with the team's threads when compiled with OpenMP.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>

#include "harness/api/backend.hpp"
#include "harness/api/checksum.hpp"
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
#if defined(_OPENMP) || defined(POLYBENCH_OWN_THREADS)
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

  std::vector<std::uint64_t> checksums(std::span<const Block> blocks) override {
    std::vector<std::uint64_t> sums;
    for (const Block& block : blocks) {
      std::atomic<std::uint64_t> sum = 0;
      share_out(block.bytes, [&](std::size_t first, std::size_t bytes) {
        sum += checksum_part(block.data, first, bytes);
      });
      sums.push_back(sum);
    }
    return sums;
  }

  void toggle_mask(Block block, std::uint64_t key) override {
    share_out(block.bytes, [=](std::size_t first, std::size_t bytes) {
      toggle_mask_part(block.data, first, bytes, key);
    });
  }

  void flush(std::span<const Block> blocks) override {
    for (const Block& block : blocks)
      share_out(block.bytes, [=](std::size_t first, std::size_t bytes) {
        polybench_flush_range(block.data + first, bytes);
      });
  }

  // The misses of a larger array's pages are lost in its time, and would not fit the TLB anyway.
  void wake(std::span<const Block> blocks) override {
    constexpr std::size_t page_bytes = 4096, most_pages = 768;
#pragma omp parallel
    {
      const std::size_t threads = omp_get_num_threads();
      std::size_t pages = 0;
      for (const Block& block : blocks) {
        const std::size_t share = round_up(ceil_div(block.bytes, threads), page_bytes);
        const std::size_t first = share * omp_get_thread_num();
        for (std::size_t at = first;
             at < std::min(first + share, block.bytes) && pages < most_pages;
             at += page_bytes, pages++)
          polybench_flush_range(block.data + at, 1);
      }
    }
  }

  void finish() override {}
};

}  // namespace polybench
