#include "harness/results/derived.hpp"

#include "harness/support/text.hpp"

namespace polybench {
namespace {

struct Ratio {
  const char *name, *numerator, *denominator;
};

// Of two ways to the same figure, the first is preferred.
constexpr Ratio ratios[] = {
    {"instructions_per_cycle", "PAPI_TOT_INS", "PAPI_TOT_CYC"},
    {"instructions_per_cycle", "perf::INSTRUCTIONS", "perf::CYCLES"},
    {"l1_data_miss_rate", "PAPI_L1_DCM", "PAPI_L1_DCA"},
    {"l1_data_miss_rate", "PAPI_L1_DCM", "PAPI_LST_INS"},
    {"l1_load_miss_rate", "perf::L1-DCACHE-LOAD-MISSES", "perf::L1-DCACHE-LOADS"},
    {"l2_data_miss_rate", "PAPI_L2_DCM", "PAPI_L2_DCA"},
    {"l2_miss_rate", "PAPI_L2_TCM", "PAPI_L2_TCA"},
    {"l3_miss_rate", "PAPI_L3_TCM", "PAPI_L3_TCA"},
    {"cache_miss_rate", "perf::CACHE-MISSES", "perf::CACHE-REFERENCES"},
    {"branch_miss_rate", "PAPI_BR_MSP", "PAPI_BR_CN"},
    {"branch_miss_rate", "PAPI_BR_MSP", "PAPI_BR_INS"},
    {"branch_miss_rate", "perf::BRANCH-MISSES", "perf::BRANCHES"}};

}  // namespace

std::map<std::string, double> derived_figures(const std::vector<Counter>& counters) {
  const auto total_of = [&](const char* event) -> std::optional<double> {
    for (const Counter& counter : counters)
      if (counter.reason.empty() && same_name(counter.event, event)) return counter.total();
    return std::nullopt;
  };
  std::map<std::string, double> figures;
  for (const Ratio& ratio : ratios) {
    const auto numerator = total_of(ratio.numerator), denominator = total_of(ratio.denominator);
    if (numerator && denominator && *denominator > 0)
      figures.try_emplace(ratio.name, *numerator / *denominator);
  }
  return figures;
}

}  // namespace polybench
