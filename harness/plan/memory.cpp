#include "harness/plan/memory.hpp"

#include <fmt/format.h>

#include "harness/check/case_store.hpp"
#include "harness/support/host.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

void require(const Kernel& kernel, ElementType type, const Sizes& sizes, double needed,
             const std::string& of_what, double available) {
  if (needed <= available) return;
  throw UsageError(fmt::format("{} in {} at {} needs {} of {}, but {} is available{}",
                               kernel.name(), name_of(type), sizes_text(sizes), bytes_text(needed),
                               of_what, bytes_text(available),
                               needed > 0x1p63 ? "; the size overflows 64 bits" : ""));
}

}  // namespace

void require_host_memory(const Kernel& kernel, ElementType type, const Sizes& sizes) {
  static const double available = available_memory_bytes();
  // The shared store, and one worker's arrays. The reference's worker has the most.
  double needed = CaseStore::bytes_needed(kernel.define(type, sizes));
  for (const Array& array : kernel.define(reference_type(type), sizes).arrays)
    needed += array.elements() * size_of(array.type);
  require(kernel, type, sizes, needed, "host memory", available);
}

void require_device_memory(const Kernel& kernel, ElementType type, const Sizes& sizes,
                           const Device& device) {
  double needed = 0;
  for (const Array& array : kernel.define(type, sizes).arrays) {
    const int copies = array.role == Role::scratch ? 0 : array.is_overwritten_input() ? 2 : 1;
    needed += copies * array.elements() * size_of(array.type);
  }
  require(kernel, type, sizes, needed, "GPU memory on the " + device.name, device.memory_bytes);
}

}  // namespace polybench
