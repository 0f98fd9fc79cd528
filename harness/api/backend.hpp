// The one interface through which the harness uses a back end: memory, cache flush and clock.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/api/element_type.hpp"

#include "harness/api/manifest.h"

namespace polybench {

/// Something cannot run on this machine. The result is "skipped", not "failed".
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The variant itself has skipped the case.
struct Declined : Unavailable {
  using Unavailable::Unavailable;
};

/// Memory on a back end. The host may not be able to read it.
struct Block {
  std::byte* data = nullptr;
  std::size_t bytes = 0;
};

struct Device {
  std::string name;
  /// Its own memory; 0 where it computes in the host's.
  std::size_t memory_bytes = 0;
  bool threaded = false;
  std::map<std::string, std::string> details;
  /// 0 unless its variants run as several processes.
  int most_threads_a_rank = 0;

  bool is_host() const { return memory_bytes == 0; }
  /// Though it has memory of its own.
  bool is_cpu() const { return details.contains("kind") && details.at("kind") == "CPU"; }
  /// A CPU, or a GPU on the CPU's chip: its memory is a part of the host's.
  bool is_integrated() const { return is_host() || is_cpu() || details.contains("integrated"); }
  bool runs_cuda() const { return details.contains("compute_capability"); }
  bool has_ranks() const { return most_threads_a_rank > 0; }

  /// As it is for code that makes its own copies: the judge then deals with the host alone.
  Device with_host_arrays() const {
    Device seen{name, 0, false, details};
    seen.details["copies"] = "its own";
    return seen;
  }
  bool runs_beside_host() const { return !is_host() || details.contains("copies"); }
};

/// As Linux writes it, for the detail "pci", by which a card's sensors are found.
inline std::string pci_address(unsigned domain, unsigned bus, unsigned device, unsigned function) {
  char text[40];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x.%x", domain, bus, device, function);
  return text;
}

class Ranks;

class Backend {
 public:
  virtual ~Backend() = default;

  /// The one that is chosen: at first the first of `devices`.
  virtual Device device() const = 0;
  virtual std::vector<Device> devices() const { return {device()}; }
  /// Before `start`.
  virtual void choose(int /*number*/) {}

  /// Meets the other processes that the launcher has started. It comes before `start`.
  virtual Ranks& join_ranks(const std::string& /*cache_folder*/) {
    throw Unavailable("its back end has no ranks");
  }

  /// Readies the device, with this many host threads if it is threaded.
  virtual void start(int threads) = 0;
  /// What its variants' context needs of it, in a form that those two agree on.
  virtual void* session() { return nullptr; }
  /// Calls `task` on each host thread that a variant would use, with the thread's number.
  virtual void on_each_thread(const std::function<void(int)>& task) { task(0); }

  /// Aligned to at least 256 bytes. Pages are placed by the first `fill`.
  virtual Block allocate(std::size_t bytes) = 0;
  virtual void release(Block block) noexcept = 0;

  /// Repeats the eight bytes of `pattern` over a block that is aligned to eight.
  virtual void fill(Block block, std::uint64_t pattern) = 0;
  virtual void upload(Block to, const std::byte* from) = 0;
  virtual void download(std::byte* to, Block from) = 0;
  virtual void copy(Block to, Block from) = 0;
  /// One for each block, as harness/api/checksum.hpp defines it. Blocks are aligned to eight.
  virtual std::vector<std::uint64_t> checksums(std::span<const Block> blocks) = 0;
  /// Takes the judge's mask off a block, as that header defines it.
  virtual void toggle_mask(Block block, std::uint64_t key) = 0;
  /// As far as the device tells. Only for a device that is not the host.
  virtual std::size_t free_bytes() const { return device().memory_bytes; }

  /// Evicts the blocks from the caches, and leaves no dirty lines.
  virtual void flush(std::span<const Block> blocks) = 0;

  /// Lets a flush evict the lines that a variant has told the cache to keep.
  virtual void unpin_cache_lines() {}

  /// After another process has had the CPUs: wakes the threads, and has them look up the blocks'
  /// pages as a flush would, but in a time that does not grow with the blocks.
  virtual void wake(std::span<const Block> /*blocks*/) {}

  /// Returns when the whole device is idle. Throws if any work failed.
  virtual void finish() = 0;

  struct DeviceTime {
    double seconds = 0;
    /// How far the host's clock can exceed it when no work escapes the device's clock.
    double blind_seconds = 0;
  };
  /// Times `work` by the device's own clock. Only for a device that is not the host.
  virtual DeviceTime time_on_device(const std::function<void()>& /*work*/) { return {}; }
  /// The same for work that waits for each of its launches, on streams of its own.
  virtual DeviceTime time_waiting_work(const std::function<void()>& work) {
    return time_on_device(work);
  }

  /// Host memory that the device reaches without a copy in between.
  virtual Block allocate_pinned(std::size_t /*bytes*/) {
    throw Unavailable("its back end has no pinned memory");
  }
  virtual void release_pinned(Block /*block*/) noexcept {}

  /// As `allocate`, but the host can use it too. It starts out on the device.
  virtual Block allocate_managed(std::size_t /*bytes*/) {
    throw Unavailable("its back end has no managed memory");
  }
  enum class Side { host, device };
  /// Moves the pages of managed memory, and returns when they have arrived.
  virtual void migrate(Block /*block*/, Side /*to*/) {}
};

/// What a back end's module exports, under the name `polybench_backend`. Throws `Unavailable`.
using BackendEntry = Backend*();

}  // namespace polybench
