#pragma once

#include "harness/burn/record.hpp"

namespace polybench {

struct BurnVerdict {
  /// From the best to the worst.
  enum Kind { steady, undecided, throttled, faulty } kind = steady;
  /// The share of its rate, or of its clock, that it lost.
  double slowdown = 0;
  std::set<std::string> throttles = {};

  const char* name() const;
  /// "throttled by 12% (heat)"
  std::string text() const;
};

BurnVerdict verdict_on(const DeviceRecord& device);
/// That of the worst device.
BurnVerdict verdict_on(const BurnRecord& burn);

}  // namespace polybench
