// Tells the runtime of OpenMP or OpenACC that a case's arrays are on the GPU already.
#pragma once

#include <stdexcept>
#include <vector>

#include "harness/api/context.hpp"
#include "offload/module.h"

namespace offload {

/// Each array is mapped to itself, so its one address is the GPU's. A region that fell back to the
/// host could not read it, and so cannot give a result.
class ResidentArrays {
 public:
  ResidentArrays() = default;
  ResidentArrays(const ResidentArrays&) = delete;
  ~ResidentArrays() {
    for (const Bytes array : arrays_)
      if (array.size() > 0) unmap(array);
  }

  void add_new(const polybench::Workspace& workspace) {
    while (std::ssize(arrays_) < workspace.array_count())
      if (const Bytes array = arrays_.emplace_back(workspace.array(std::ssize(arrays_)));
          array.size() > 0)
        map(array);
  }

 private:
  using Bytes = polybench::Vector<std::byte>;

#ifdef _OPENACC
  static void map(Bytes array) { acc_map_data(array.data(), array.data(), array.size()); }
  static void unmap(Bytes array) { acc_unmap_data(array.data()); }
#else
  static void map(Bytes array) {
    if (omp_target_associate_ptr(array.data(), array.data(), array.size(), 0,
                                 omp_get_default_device()) != 0)
      throw std::runtime_error("OpenMP's runtime refuses the GPU's arrays");
  }
  static void unmap(Bytes array) {
    omp_target_disassociate_ptr(array.data(), omp_get_default_device());
  }
#endif

  std::vector<Bytes> arrays_;
};

}  // namespace offload
