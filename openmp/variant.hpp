// What a variant on the CPU includes. It names the back end `openmp`, or `seq` for one thread.
#pragma once

#include "harness/api/variant.hpp"

namespace openmp {

class Context : public polybench::Context {
 public:
  using polybench::Context::Context;

  /// The size of the team that a plain `#pragma omp parallel` starts.
  int threads() const { return workspace_.threads(); }
};

}  // namespace openmp

namespace seq {
using Context = polybench::Context;
}
