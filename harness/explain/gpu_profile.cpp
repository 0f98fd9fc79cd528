#include "harness/explain/gpu_profile.hpp"

#include <cxxabi.h>

#include <sstream>

#include "harness/support/text.hpp"

namespace polybench {
namespace {

constexpr std::size_t most_profiled_kernels = 4;
constexpr double least_profiled_share = 0.05;
constexpr const char* load_suffix = "throughput.avg.pct_of_peak_sustained_elapsed";
const std::vector<std::string> units = {"sm__", "l1tex__", "lts__", "gpu__dram_"};

void read_timeline(const std::string& printed, GpuProfile& profile) {
  auto& [works, events] = profile.timeline;
  for (const std::string& line : probe_lines(printed)) {
    std::istringstream words(line);
    std::string kind;
    words >> kind;
    if (kind == "refused") throw Unavailable("CUPTI says " + rest_of(words));
    if (kind == "run") words >> profile.traced_seconds >> profile.busy_seconds;
    if (Timeline::Work work; kind == "work" && words >> work.kind >> work.count >> work.seconds >>
                                                   work.bytes >> work.blocks >> work.threads >>
                                                   work.registers >> work.shared_bytes) {
      work.mangled_name = rest_of(words);
      work.name = plain_kernel_name(work.mangled_name);
      works.push_back(work);
    }
    if (Timeline::Event event;
        kind == "event" && words >> event.work >> event.stream >> event.start >> event.seconds &&
        event.work < works.size())
      events.push_back(event);
    if (GpuProfile::Calls calls; kind == "call" && words >> calls.count >> calls.seconds)
      profile.calls[rest_of(words)] = calls;
    if (double seconds = 0; kind == "phase" && words >> seconds)
      profile.phases.push_back({rest_of(words), seconds, 0});
  }
}

void put_longest_first(Timeline& timeline) {
  const std::vector<Timeline::Work> as_listed = timeline.works;
  std::ranges::stable_sort(timeline.works, std::greater(), &Timeline::Work::seconds);
  for (Timeline::Event& event : timeline.events)
    event.work = std::ranges::find(timeline.works, as_listed[event.work].mangled_name,
                                   &Timeline::Work::mangled_name) -
                 timeline.works.begin();
}

void read_counters(Examination& examination, GpuProfile& profile) {
  std::vector<std::string> names;
  for (const KernelProfile& kernel : profile.kernels)
    if (std::ranges::all_of(kernel.work.mangled_name, is_word_character))
      names.push_back(kernel.work.mangled_name);
  if (names.empty()) return;
  std::string metrics =
      "gpu__time_duration.sum,l1tex__m_xbar2l1tex_read_bytes.sum,"
      "l1tex__m_l1tex2xbar_write_bytes.sum";
  for (const std::string& unit : units)
    metrics += "," + unit + load_suffix;

  const NcuSession ncu;
  const std::vector<ProfiledLaunch> launches = examination.profile(
      ncu, {"--kernel-name-base=mangled", "--kernel-id=::regex:^(" + join(names, "|") + ")$:1",
            "--section=SourceCounters", "--section=Occupancy", "--metrics=" + metrics});
  auto instructions = ncu.instructions(absolute(examination.variant().source));
  for (KernelProfile& kernel : profile.kernels) {
    const std::string& name = kernel.work.mangled_name;
    const auto launch = std::ranges::find(launches, name, &ProfiledLaunch::kernel);
    if (launch == launches.end()) continue;
    kernel.metrics = launch->metrics;
    kernel.instructions = instructions[name];
    std::ranges::find(profile.timeline.works, name, &Timeline::Work::mangled_name)->occupancy =
        kernel.metric("sm__warps_active.avg.pct_of_peak_sustained_active") / 100;
  }
}

double value_in(const Metrics& metrics, const std::string& name) {
  const auto found = metrics.find(name);
  return found == metrics.end() ? 0 : found->second;
}

}  // namespace

std::string plain_kernel_name(const std::string& mangled) {
  constexpr std::size_t most_bytes = 40;
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!demangled || !mangled.starts_with("_Z")) return mangled.substr(0, most_bytes);
  const std::string whole = replaced(demangled.get(), "(anonymous namespace)::", "");
  const std::string name = whole.substr(0, whole.find_first_of("<("));
  return name.substr(name.find_last_of(" :") + 1, most_bytes);
}

double KernelProfile::metric(const std::string& name) const { return value_in(metrics, name); }

double KernelProfile::load_of(const std::string& unit) const {
  return metric(unit + load_suffix) / 100;
}

double KernelProfile::highest_load() const {
  double highest = 0;
  for (const std::string& unit : units)
    highest = std::max(highest, load_of(unit));
  return highest;
}

double KernelProfile::sum(const std::string& column, const Test& test) const {
  double total = 0;
  for (const ProfiledInstruction& instruction : instructions)
    if (!test || test(instruction)) total += value_in(instruction.metrics, column);
  return total;
}

Place KernelProfile::hottest(const std::string& column, const Test& test) const {
  std::map<Place, double> sums = {{Place(), 0}};
  for (const ProfiledInstruction& instruction : instructions)
    if (instruction.place && (!test || test(instruction)))
      sums[instruction.place] += value_in(instruction.metrics, column);
  return std::ranges::max_element(sums, {}, [](auto& it) { return it.second; })->first;
}

GpuProfile GpuProfile::of(Examination& examination, std::optional<double> measured_seconds) {
  Examination::Probing probing;
  try {
    probing.preloaded = {probe_library("timeline.cu")};
  } catch (const Unavailable&) {
    throw Unavailable("CUPTI was not found, so install the whole CUDA toolkit");
  }
  const Outcome outcome = examination.observe(examination.variant(), probing, run_first_set_again);
  if (outcome.status != Status::ok) throw Unavailable(outcome.reason);

  GpuProfile profile;
  read_timeline(outcome.printed, profile);
  if (profile.traced_seconds <= 0) throw Unavailable("CUPTI saw nothing");
  put_longest_first(profile.timeline);
  profile.seconds = std::max(std::min(measured_seconds.value_or(0), profile.traced_seconds),
                             profile.busy_seconds);
  for (TimeBudget::Phase& phase : profile.phases)
    phase.share = phase.seconds / profile.seconds;
  for (const Timeline::Work& work : profile.timeline.works)
    if (const double share = std::min(1.0, work.seconds / profile.seconds);
        work.is_kernel() && profile.kernels.size() < most_profiled_kernels &&
        (share >= least_profiled_share || profile.kernels.empty()))
      profile.kernels.push_back({work, share});
  try {
    read_counters(examination, profile);
  } catch (const std::runtime_error& obstacle) {
    profile.why_no_counters = obstacle.what();
  }
  return profile;
}

GpuProfile::Calls GpuProfile::calls_like(std::initializer_list<std::string_view> parts) const {
  Calls total;
  for (const auto& [name, its] : calls)
    if (has_part(name, parts)) {
      total.count += its.count;
      total.seconds += its.seconds;
    }
  return total;
}

std::vector<TimeBudget::Line> GpuProfile::lines() const {
  std::map<Place, double> shares;
  for (const KernelProfile& kernel : kernels) {
    const double all = std::max(1.0, kernel.sum(KernelProfile::samples));
    for (const auto& [opcode, place, metrics] : kernel.instructions)
      if (place) shares[place] += kernel.share * value_in(metrics, KernelProfile::samples) / all;
  }
  return hottest_first(shares);
}

}  // namespace polybench
