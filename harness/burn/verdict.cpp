#include "harness/burn/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace polybench {
namespace {

constexpr std::size_t fewest_points_a_part = 3, most_parts = 5;
constexpr double harmless_slowdown = 0.05, harmless_share_of_points = 0.1;

/// From the best part of the burn to the worst one after it. Medians let a hiccup pass.
std::optional<double> fall_of(const std::vector<double>& rates) {
  const std::size_t parts = std::min(most_parts, rates.size() / fewest_points_a_part);
  if (parts < 2) return std::nullopt;
  double best = 0, fall = 0;
  for (std::size_t part = 0; part < parts; part++) {
    const double rate = summarize({rates.begin() + rates.size() * part / parts,
                                   rates.begin() + rates.size() * (part + 1) / parts})
                            .median;
    best = std::max(best, rate);
    fall = std::max(fall, 1 - rate / best);
  }
  return fall;
}

}  // namespace

const char* BurnVerdict::name() const {
  constexpr const char* names[] = {"steady", "undecided", "throttled", "faulty"};
  return names[kind];
}

std::string BurnVerdict::text() const {
  if (kind == undecided) return "undecided: too short to tell";
  if (kind != throttled) return name();
  return fmt::format(
      "throttled by {:.0f}%{}", 100 * slowdown,
      throttles.empty() ? "" : " (" + join({throttles.begin(), throttles.end()}) + ")");
}

BurnVerdict verdict_on(const DeviceRecord& device) {
  if (!device.fault.empty()) return {BurnVerdict::faulty};

  BurnVerdict verdict{BurnVerdict::undecided};
  std::map<std::string, std::vector<double>> rates;
  std::vector<double> lost_clocks;
  for (const BurnPoint& point : device.points) {
    rates[point.load].push_back(point.operations_per_second);
    const Reading& reading = point.reading;
    if (reading.throttles.empty()) continue;
    verdict.throttles.insert(reading.throttles.begin(), reading.throttles.end());
    lost_clocks.push_back(reading.megahertz && reading.top_megahertz
                              ? 1 - *reading.megahertz / *reading.top_megahertz
                              : 0);
  }
  for (const auto& [load, of_load] : rates)
    if (const std::optional<double> fall = fall_of(of_load)) {
      verdict.kind = BurnVerdict::steady;
      verdict.slowdown = std::max(verdict.slowdown, *fall);
    }
  // A device that is held down from its first second shows no fall.
  if (lost_clocks.size() > harmless_share_of_points * device.points.size()) {
    verdict.kind = BurnVerdict::throttled;
    verdict.slowdown = std::max(verdict.slowdown, summarize(lost_clocks).median);
  }
  if (verdict.slowdown > harmless_slowdown) verdict.kind = BurnVerdict::throttled;
  return verdict;
}

BurnVerdict verdict_on(const BurnRecord& burn) {
  BurnVerdict worst;
  for (const DeviceRecord& device : burn.devices)
    if (const BurnVerdict verdict = verdict_on(device);
        std::pair(verdict.kind, verdict.slowdown) > std::pair(worst.kind, worst.slowdown))
      worst = verdict;
  return worst;
}

}  // namespace polybench
