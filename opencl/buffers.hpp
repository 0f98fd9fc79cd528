#pragma once

#include <sys/mman.h>

#include "opencl/devices.hpp"

namespace opencl {

/// OpenCL 1.2 has no pointers into a device's memory, and views need them. So each buffer gets a
/// range of the host's addresses, with nothing behind it.
class Buffers {
 public:
  struct Place {
    const cl::Buffer& buffer;
    std::size_t offset;
  };

  polybench::Block add(cl::Buffer buffer, std::size_t bytes) {
    // One more, so that the address past the end is no other buffer's.
    void* range =
        mmap(nullptr, bytes + 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) throw std::runtime_error("out of addresses for OpenCL buffers");
    entries_.emplace(static_cast<std::byte*>(range), Entry{std::move(buffer), bytes});
    return {static_cast<std::byte*>(range), bytes};
  }

  void remove(polybench::Block block) {
    if (entries_.erase(block.data) > 0) munmap(block.data, block.bytes + 1);
  }

  Place find(const void* address) const {
    const auto* byte = static_cast<const std::byte*>(address);
    const auto entry = entries_.lower_bound(byte);
    if (entry == entries_.end() || byte > entry->first + entry->second.bytes)
      throw std::invalid_argument("it passed a view that is not of the device's memory");
    return {entry->second.buffer, static_cast<std::size_t>(byte - entry->first)};
  }

 private:
  // NOLINTNEXTLINE(bugprone-exception-escape): the bindings' assignment
  struct Entry {
    cl::Buffer buffer;
    std::size_t bytes;
  };

  std::map<const std::byte*, Entry, std::greater<>> entries_;
};

}  // namespace opencl
