#pragma once

#include <string>
#include <vector>

#include "harness/api/backend.hpp"
#include "harness/api/element_type.hpp"

namespace polybench {

/// Poisoned arrays on a back end, each between two guard zones. All are freed with this object.
class GuardedMemory {
 public:
  GuardedMemory(Backend& backend, bool guard_zones);
  GuardedMemory(const GuardedMemory&) = delete;
  ~GuardedMemory();

  Block allocate(std::string name, std::size_t bytes, ElementType type, bool managed = false);

  const std::vector<Block>& arrays() const { return arrays_; }

  /// Describes the first write into a guard zone; empty if there was none.
  std::string find_stray_write() const;

 private:
  struct Allocation {
    std::string name;
    Block whole;
    ElementType type;
  };

  Backend& backend_;
  std::size_t guard_bytes_;
  std::vector<Allocation> allocations_;
  std::vector<Block> arrays_;
};

}  // namespace polybench
