#include "harness/support/host.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "harness/support/files.hpp"

namespace polybench {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

double number_after(const std::string& text, const std::string& label) {
  const std::size_t at = text.find(label);
  const double number =
      at == std::string::npos ? 0 : std::strtod(&text[at + label.size()], nullptr);
  return number > 0 ? number : unlimited;
}

// Containers and batch jobs are killed at this limit, whatever the machine has.
double control_group_limit() {
  const std::string groups = "\n" + read_file("/proc/self/cgroup");
  const std::size_t at = groups.find("\n0::/");
  if (at == std::string::npos) return unlimited;
  const std::filesystem::path own = groups.substr(at + 5, groups.find('\n', at + 1) - at - 5);
  std::filesystem::path group = "/sys/fs/cgroup";
  double limit = number_after(read_line(group / "memory.max"), "");
  for (const auto& level : own)
    limit = std::min(limit, number_after(read_line((group /= level) / "memory.max"), ""));
  return limit;
}

}  // namespace

int usable_cpus() {
  static const int count = [] {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
  }();
  return count;
}

double available_memory_bytes() {
  return std::min(1024 * number_after(read_file("/proc/meminfo"), "MemAvailable:"),
                  control_group_limit());
}

std::filesystem::path cache_folder() {
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), {"HOME", ".cache"}})
    if (const char* folder = std::getenv(variable); folder && folder[0] == '/')
      return std::filesystem::path(folder) / below / "polybench";
  return {};
}

}  // namespace polybench
