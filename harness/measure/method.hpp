#pragma once

namespace polybench {

/// How variants are run and timed. It is the same for every case of a command.
struct Method {
  /// The number of samples; 0 to sample until the median is known well.
  int repeat = 0;
  bool cold_cache = true;
  /// Without them every array is an allocation of its exact size, which suits sanitizers.
  bool guard_zones = true;
};

}  // namespace polybench
