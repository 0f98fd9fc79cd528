#include "harness/results/limit.hpp"

#include <algorithm>
#include <cstdlib>

namespace polybench {
namespace {

/// At least as much as a warm run can find in the caches.
double cached_bytes(const Result& result, const Machine& machine) {
  if (const auto gpu = machine.devices.find(result.backend); gpu != machine.devices.end()) {
    const auto l2 = gpu->second.details.find(
        gpu->second.details.contains("l2_bytes") ? "l2_bytes" : "cache_bytes");
    return l2 == gpu->second.details.end() ? 0 : std::strtod(l2->second.c_str(), nullptr);
  }
  double bytes = 0;
  for (const auto& [level, size] : machine.cache_bytes)
    bytes += static_cast<double>(size) * (level == "L3" ? 1 : std::max(result.threads, 1));
  return bytes;
}

double arithmetic_seconds(const Result& result, const Ceilings& ceilings) {
  double peak = ceilings.operations_per_second.at(name_of(result.type));
  if (result.instructions == 0) return result.operations / peak;
  if (result.type == ElementType::float64)
    peak = ceilings.double_without_tensor_cores.value_or(peak);
  // A peak counts two operations for each instruction.
  return 2 * result.instructions / peak;
}

}  // namespace

std::string ceilings_key(const Machine& machine, const std::string& backend) {
  const auto gpu = machine.devices.find(backend);
  if (gpu != machine.devices.end()) return gpu->second.name;
  return machine.cpu + " x " + std::to_string(machine.cpus);
}

const Ceilings* ceilings_of(const Machine& machine, const std::string& backend) {
  const auto found = machine.known_ceilings.find(ceilings_key(machine, backend));
  return found == machine.known_ceilings.end() ? nullptr : &found->second;
}

std::optional<Limit> limit_of(const Result& result, const Machine& machine) {
  const bool on_gpu = result.outcome.device_seconds.has_value();
  const std::optional<Timing>& time =
      on_gpu ? result.outcome.device_seconds : result.outcome.seconds;
  const Ceilings* ceilings = ceilings_of(machine, result.backend);
  if (!time || !ceilings || on_gpu != machine.devices.contains(result.backend)) return std::nullopt;

  if (result.ranks > 1) return std::nullopt;  // they may be on other machines
  if (!ceilings->operations_per_second.contains(name_of(result.type))) return std::nullopt;

  const double bytes =
      result.compulsory_bytes - (result.cold_cache ? 0 : cached_bytes(result, machine));
  const double memory = bytes / ceilings->bytes_per_second;
  const double arithmetic = arithmetic_seconds(result, *ceilings);
  // One thread on the CPU has nothing to start.
  const double latency = on_gpu || result.threads > 1 ? ceilings->latency_seconds : 0;
  const double least = std::max({memory, arithmetic, latency});
  return Limit{least / time->median, least == memory       ? "memory"
                                     : least == arithmetic ? "arithmetic"
                                                           : "latency"};
}

}  // namespace polybench
