#pragma once

#include <vector>

#include "harness/api/backend.hpp"
#include "harness/measure/method.hpp"
#include "harness/measure/stopwatch.hpp"

namespace polybench {

/// Times the way of one array after another between the host and a device.
class Transfers {
 public:
  /// `largest_bytes` is the size of the largest array.
  Transfers(Backend& backend, const Method& method, std::size_t largest_bytes);
  Transfers(const Transfers&) = delete;
  ~Transfers();

  double time_copy_in(Block to, const std::byte* values);
  double time_copy_out(Block from);

 private:
  double time_migration(Block block, Backend::Side from, Backend::Side to);

  Backend& backend_;
  MemoryMode mode_;
  Stopwatch stopwatch_;
  // Made beforehand, so that no page is first touched under the clock.
  Block pinned_;
  std::vector<std::byte> pageable_;
};

}  // namespace polybench
