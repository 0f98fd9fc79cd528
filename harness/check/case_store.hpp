// A case's inputs and reference outputs, in memory that the planner and its workers share.
#pragma once

#include <cstdint>

#include "harness/api/problem.hpp"
#include "harness/support/descriptor.hpp"

namespace polybench {

class CaseStore {
 public:
  enum class Access { read, write };

  static double bytes_needed(const Problem& problem);

  /// A new store that holds the inputs for `seed`. It is in nobody's address space until mapped.
  static Descriptor create(const Problem& problem, std::uint64_t seed);

  CaseStore(int descriptor, const Problem& problem, Access access);
  CaseStore(const CaseStore&) = delete;
  ~CaseStore();

  /// In the array's own type.
  std::byte* input(std::size_t array) const { return base_ + places_[array].input; }
  /// Always in double, which holds every int exactly.
  double* reference(std::size_t array) const {
    return reinterpret_cast<double*>(base_ + places_[array].reference);
  }

 private:
  struct Place {
    std::size_t input = 0, reference = 0;
  };

  std::vector<Place> places_;
  std::size_t bytes_ = 0;
  std::byte* base_ = nullptr;
};

}  // namespace polybench
