#include "harness/explain/profile.hpp"

#include <sstream>

#include "harness/probes/probe.h"
#include "harness/support/text.hpp"
#include "polybench.h"

namespace polybench {
namespace {

constexpr double profiling_seconds = 1, fewest_samples = 100;

struct RawSamples {
  double count = 0;
  int thread = 0;
  bool is_serial = false;
  Address address = 0;
  std::string library;
};

Activity activity_of(const RawSamples& raw, const std::string& callee, const MachineCode& code) {
  if (raw.library == "-")
    return code.is_atomic_at(raw.address)     ? Activity::atomic
           : code.is_division_at(raw.address) ? Activity::division
                                              : Activity::computing;
  if (has_part(callee, {"critical", "_lock", "_unlock", "GOMP_atomic", "GOMP_ordered"}))
    return Activity::locking;
  if (has_part(callee, {"_next", "dispatch", "omp_task_alloc"}) || callee == "GOMP_task" ||
      callee == "__kmpc_omp_task")
    return Activity::scheduling;
  if (has_part(callee, {"alloc", "free", "operator new", "operator delete", "memalign"}))
    return Activity::allocating;
  const bool is_in_runtime = has_part(raw.library, {"libgomp", "libomp", "libiomp", "sampler"});
  const bool waits_in_libc = has_part(raw.library, {"libc.so", "vdso"}) &&
                             (raw.address == 0 || has_part(callee, {"GOMP_", "__kmpc", "yield"}));
  if (is_in_runtime || waits_in_libc) return Activity::waiting;
  return raw.library.starts_with("libm.so") ? Activity::mathematics : Activity::library;
}

std::vector<RawSamples> read_lines(const std::string& printed, Profile& profile) {
  std::vector<RawSamples> all;
  for (const std::string& line : probe_lines(printed)) {
    std::istringstream words(line);
    std::string kind;
    words >> kind;
    if (kind == "runs")
      words >> profile.runs >> profile.seconds >> profile.cpu_seconds >> profile.regions >>
          profile.barriers;
    if (RawSamples raw; kind == "sample" && words >> raw.count >> raw.thread >> raw.is_serial >>
                                                raw.address >> raw.library)
      all.push_back(raw);
    if (double seconds = 0; kind == "phase" && words >> seconds)
      profile.phases.push_back({rest_of(words), seconds / profile.runs, seconds / profile.seconds});
  }
  return all;
}

}  // namespace

Profile Profile::of(Examination& examination) {
  const Variant& variant = examination.variant();
  const Examination::Probing probing{{probe_library("sampler.cpp")}};
  const double end = polybench_wall_seconds() + profiling_seconds;
  const Outcome outcome =
      examination.observe(variant, probing, [&](Verifier& verifier, ExecutorHandle& executor) {
        while (polybench_wall_seconds() < end)
          verifier.run(executor, *verifier.inputs().first);
      });
  Profile profile;
  if (outcome.status != Status::ok) return {.why_none = outcome.reason};

  const std::vector<RawSamples> all = read_lines(outcome.printed, profile);
  std::set<Address> addresses;
  for (const RawSamples& raw : all)
    if (raw.address != 0) addresses.insert(raw.address);
  if (!addresses.empty()) {
    std::map<Address, Place> places = places_of(addresses, variant);
    const MachineCode code(variant, *addresses.begin(), *addresses.rbegin());
    for (const RawSamples& raw : all) {
      const bool is_inside = raw.library == "-";
      const std::string callee = is_inside ? "" : code.callee_at(raw.address);
      profile.samples.push_back({raw.count, raw.thread, raw.is_serial,
                                 activity_of(raw, callee, code), places[raw.address], callee,
                                 is_inside ? code.loop_around(raw.address) : std::nullopt});
    }
  }
  if (profile.count([](const Samples&) { return true; }) < fewest_samples)
    profile.why_none = "its runs are too short to be sampled, so choose a larger dataset";
  return profile;
}

double Profile::count(const Test& test) const {
  double sum = 0;
  for (const Samples& some : samples)
    sum += test(some) ? some.count : 0;
  return sum;
}

double Profile::share_of_work(const Test& test) const {
  return count([&](const Samples& some) { return is_work(some) && test(some); }) /
         std::max(1.0, count(is_work));
}

std::vector<TimeBudget::Line> Profile::lines(const Test& test) const {
  const double work = std::max(1.0, count(is_work));
  std::map<Place, double> shares;
  for (const Samples& some : samples)
    if (some.place && test(some)) shares[some.place] += some.count / work;
  return hottest_first(shares);
}

bool Profile::was_disturbed() const {
  std::map<int, double> counts;
  for (const Samples& some : samples)
    counts[some.thread] += some.count;
  return std::ranges::any_of(counts, [&](const auto& of_thread) {
    return of_thread.second * 1e-9 * PROBE_SAMPLING_NANOSECONDS < 0.8 * seconds;
  });
}

std::vector<double> Profile::busy_shares() const {
  std::map<int, std::pair<double, double>> busy_and_all;
  for (const Samples& some : samples) {
    busy_and_all[some.thread].first += is_work(some) ? some.count : 0;
    busy_and_all[some.thread].second += some.count;
  }
  std::vector<double> shares;
  shares.reserve(busy_and_all.size());
  for (const auto& [thread, counts] : busy_and_all)
    shares.push_back(counts.first / counts.second);
  return shares;
}

}  // namespace polybench
