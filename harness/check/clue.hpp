#pragma once

namespace polybench {

/// What the judge notices about a wrong result, beyond its first wrong cell.
enum class Clue {
  never_written,
  read_before_set,
  only_at_edge,
  rounding,
  float_precision,
  tf32,
  differs_between_runs,
  right_on_one_thread,
};

}  // namespace polybench
