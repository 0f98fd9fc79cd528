// What a variant with `omp target` or `acc` directives includes. It names the back end `offload`.
//
// Your own file gets arrays in the host's memory. Its data clauses copy them, and that is timed.
// A built-in variant finds its arrays present on the GPU, so that its clauses have nothing to copy.
#pragma once

#include "harness/api/variant.hpp"

#ifdef POLYBENCH_RESIDENT_ARRAYS
#include "offload/resident_arrays.hpp"
#endif

namespace offload {

class Context : public polybench::Context {
 public:
  explicit Context(polybench::Workspace& workspace) : polybench::Context(workspace) {
    make_arrays_present();
  }

  /// Name it in a data clause, as any other array.
  template <class T, class... Extents> auto scratch(Extents... extents) {
    const auto array = polybench::Context::scratch<T>(extents...);
    make_arrays_present();
    return array;
  }

 private:
  void make_arrays_present() {
#ifdef POLYBENCH_RESIDENT_ARRAYS
    shared<ResidentArrays>().add_new(workspace_);
#endif
  }
};

}  // namespace offload
