#include "harness/executor/ceilings.hpp"

#include <algorithm>

#include "harness/executor/guarded_memory.hpp"
#include "harness/executor/stopwatch.hpp"
#include "harness/support/host.hpp"

namespace polybench {
namespace {

constexpr double seconds_a_workload = 0.2, least_sample_seconds = 0.003;
constexpr std::size_t fewest_probe_samples = 5, most_probe_samples = 1000;
constexpr int most_rounds = 1 << 16;

/// So many that the start of a read is lost in its time. They are flushed, so caches do not matter.
std::size_t bytes_to_read(const Device& device) {
  constexpr double mebibyte = 1 << 20, most = 2048 * mebibyte;
  if (!device.is_host()) return std::min(most, device.memory_bytes / 8.0);
  return std::min({most, std::max(2, usable_cpus()) * 64 * mebibyte, available_memory_bytes() / 4});
}

class Prober {
 public:
  explicit Prober(Backend& backend) : backend_(backend), on_host_(backend.device().is_host()) {}

  /// By the clock that results are held against the limit with.
  double seconds_of(const std::function<void()>& work) {
    return on_host_ ? Stopwatch(Timer::wall).seconds_of(work)
                    : backend_.time_on_device(work).seconds;
  }

  /// The least time of many, each after a flush of the `cold` blocks if there are any.
  double best_seconds(const std::function<void()>& work, std::span<const Block> cold = {}) {
    std::vector<double> samples;
    const double deadline = polybench_wall_seconds() + seconds_a_workload;
    while (samples.size() < fewest_probe_samples ||
           (samples.size() < most_probe_samples && polybench_wall_seconds() < deadline)) {
      if (!cold.empty()) backend_.flush(cold);
      samples.push_back(seconds_of(work));
    }
    const double best = *std::min_element(samples.begin(), samples.end());
    steady_ = steady_ && summarize(samples).median < 1.4 * best + 1e-5;
    return best;
  }

  bool steady() const { return steady_; }

 private:
  Backend& backend_;
  bool on_host_, steady_ = true;
};

}  // namespace

MeasuredCeilings measure_ceilings(Backend& backend, const CeilingProbe& probe) {
  GuardedMemory memory(backend, false);
  const Block words = memory.allocate("words", bytes_to_read(backend.device()), ElementType::int32);
  Prober prober(backend);
  Ceilings ceilings;
  double amount = 0;

  for (const auto read : probe.reads) {
    const double seconds = prober.best_seconds([&] { amount = read(words); }, memory.arrays());
    ceilings.bytes_per_second = std::max(ceilings.bytes_per_second, amount / seconds);
  }
  for (const CeilingProbe::Arithmetic& arithmetic : probe.arithmetic) {
    int rounds = 1;
    const auto work = [&] { amount = arithmetic.run(words, rounds); };
    // Twice, since loading the code or losing the CPU makes one run look long enough.
    while (rounds < most_rounds &&
           std::min(prober.seconds_of(work), prober.seconds_of(work)) < least_sample_seconds)
      rounds *= 2;
    const double seconds = prober.best_seconds(work);
    double& peak = ceilings.operations_per_second[name_of(arithmetic.type)];
    if (arithmetic.on_tensor_cores) ceilings.double_without_tensor_cores = peak;
    peak = std::max(peak, amount / seconds);
  }
  ceilings.latency_seconds = prober.best_seconds(probe.empty_run);
  return {ceilings, prober.steady()};
}

}  // namespace polybench
