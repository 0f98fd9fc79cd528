#include "harness/judge/measurement.hpp"

#include <algorithm>

#include "harness/sensors/sensors.hpp"
#include "harness/support/text.hpp"
#include "polybench.h"

namespace polybench {
namespace {

constexpr double sampling_seconds = 0.6;
// Each further block costs an untimed run, which from here on is more than its start.
constexpr double slow_run_seconds = 0.02;
// On the CPU, set-up is lost in a first run this long, and more runs would try the user's patience.
constexpr double long_run_seconds = 2;
// The two clocks differ by one launch, which is nothing in a run this long.
constexpr double one_clock_seconds = 0.1;
// A GPU's executor takes long to start, so it gets a second block only if the first was this wide.
constexpr double unsteady_spread = 0.05;

bool is_disturbed(const CheckedRun& run) {
  // Even an idle machine takes a while to wake a thread.
  constexpr double least_wait_seconds = 200e-6, least_share = 0.03;
  return run.waiting_seconds > least_wait_seconds + least_share * run.report.seconds;
}

}  // namespace

Measurement::Measurement(const Subject& subject, const Request& request, Verifier& verifier)
    : subject_(subject),
      request_(request),
      device_(subject.found.device),
      verifier_(verifier),
      outer_clock_(subject, *verifier.inputs().problem, request.method),
      sets_(verifier.inputs().of_one_preparation()) {}

void Measurement::take_turn(ExecutorHandle& executor) {
  const double start = polybench_wall_seconds();
  const bool is_first = series_.empty();
  if (is_first && !device_.is_host() && !subject_.after_run) rehearse(executor);
  executor.load();
  sets_used_ = 0;
  if (is_first) begin(executor);
  if (!is_sampled()) {
    warm_up(executor);
    const double cost_of_start = polybench_wall_seconds() - start;
    sample(executor);
    for (auto& [clock, series] : series_)
      series.add_cost_of_start(cost_of_start);
  }
  if (is_sampled()) count_events(executor);
  verifier_.inspect(executor);
}

// The variant's code is not yet in the executor, so these times can be believed.
void Measurement::rehearse(ExecutorHandle& executor) {
  verifier_.prepare(executor, *sets_.front(), request_.method);
  transfers_ = executor.connection().ask_for<TransferTimes>("transfers");
  outer_clock_.calibrate(executor, *verifier_.inputs().first);
}

void Measurement::begin(ExecutorHandle& executor) {
  if (!subject_.variant->built_per_case()) verifier_.pass_trial(executor);
  CheckedRun first = verifier_.run_first_set(executor, request_.method);
  // A script may have compiled its code for these sizes.
  if (subject_.variant->is_script()) first = verifier_.run(executor, *verifier_.inputs().first);
  if (sets_.front() == verifier_.inputs().first) sets_used_ = 1;
  plan_series(first.report.seconds);
  // Anybody can work out the first set, so only a trusted variant is timed on it.
  if (is_long_ && subject_.is_trusted && !subject_.has_partner) keep_only_sample(first);
}

void Measurement::plan_series(double run_seconds) {
  const int repeat = request_.method.repeat;
  const bool has_ranks = subject_.team.ranks > 0;
  // On ranks the runtime is still learning its tasks' times in the first run.
  is_long_ = (device_.is_host() || device_.is_cpu()) && !has_ranks && !subject_.after_run &&
             run_seconds > long_run_seconds && repeat <= 1;
  const bool takes_turns = !has_ranks && !request_.in_process && (repeat == 0 || repeat >= 6);
  const bool is_slow = run_seconds > slow_run_seconds;
  const bool has_few_blocks = is_slow || repeat > 0 || subject_.variant->is_script();
  const int blocks = !takes_turns || device_.runs_beside_host() ? 1 : has_few_blocks ? 3 : 6;
  may_extend_ = takes_turns && repeat == 0 && run_seconds < 0.1 && !device_.is_host() &&
                !device_.is_cpu() && !subject_.has_partner && !subject_.variant->is_script();

  Series series(is_long_ ? 1 : repeat, blocks, sampling_seconds / (device_.is_host() ? 1 : 2));
  // Short turns, and many: it is between turns that the machine's speed changes.
  if (subject_.has_partner) {
    const int samples = !device_.is_host() && run_seconds < 1e-3 ? 15 : is_slow ? 1 : 3;
    series = Series(samples, 1, std::max(0.1, 2 * run_seconds));
  }
  series_.emplace(Clock::host, series);
  if (!device_.is_host() && !is_long_) series_.emplace(Clock::device, series);
}

// Digits below a nanosecond would double the size of a results file. Only ticks are finer than
// that.
double Measurement::sample_of(const CheckedRun& run, Clock clock) {
  const double seconds = outer_clock_.earned_seconds(run, clock);
  return request_.method.timer == Timer::cycles ? seconds : std::round(seconds * 1e9) / 1e9;
}

void Measurement::keep_only_sample(const CheckedRun& run) {
  Series& series = series_.at(Clock::host);
  series.begin_block();
  if (is_disturbed(run)) series.leave_out(INFINITY);
  series.add(sample_of(run, Clock::host), 0);
}

// The untimed run in which a variant sets up its scratch memory and its handles.
void Measurement::warm_up(ExecutorHandle& executor) {
  if (sets_used_ > 0) return;
  verifier_.prepare(executor, *sets_.front(), request_.method);
  if (!is_long_ || sets_.front() == verifier_.inputs().first || subject_.variant->is_script())
    verifier_.run(executor, next_set());
}

void Measurement::sample(ExecutorHandle& executor) {
  if (subject_.after_run) {
    while (subject_.after_run(verifier_.run(executor, next_set()).report.seconds)) {
    }
    series_.clear();
    has_ended_ = true;
    return;
  }
  std::vector<Clock> open;
  for (const auto& [clock, series] : series_)
    if (!series.is_complete()) open.push_back(clock);
  for (std::size_t clocks_left = open.size(); const Clock clock : open) {
    Series& series = series_.at(clock);
    std::size_t share_of_sets = sets_left() / clocks_left--;
    if (share_of_sets == 0) continue;
    series.begin_block();
    for (; share_of_sets > 0 && !series.is_block_full(); share_of_sets--) {
      const double start = polybench_wall_seconds();
      const CheckedRun run = verifier_.run(executor, next_set(), clock);
      if (clock == Clock::device) blind_seconds_ = run.report.blind_seconds;
      const double cost = polybench_wall_seconds() - start;
      if (!is_disturbed(run) || !series.leave_out(cost)) series.add(sample_of(run, clock), cost);
    }
    series.end_block();
    note_disturbances();
    if (clock == Clock::host && series.progress() > 0 &&
        series.timing().median > one_clock_seconds && series_.erase(Clock::device)) {
      may_extend_ = false;
      break;
    }
  }

  if (is_sampled() && std::exchange(may_extend_, false) &&
      series_.at(Clock::device).timing().spread() > unsteady_spread)
    extend();
}

void Measurement::extend() {
  for (auto& [clock, series] : series_)
    series.extend();
}

double Measurement::progress() const {
  return series_.empty() ? 0 : series_.at(Clock::host).progress();
}

void Measurement::note_disturbances() {
  if (device_.is_host()) return;
  const Reading reading = sensors_of(device_)();
  if (!reading.throttles.empty())
    disturbances_[throttled_note] = join({reading.throttles.begin(), reading.throttles.end()});
  if (reading.processes > 1) disturbances_[shared_note] = "another process used the card";
}

void Measurement::count_events(ExecutorHandle& executor) {
  if (request_.method.counters.empty()) return;
  const double passes = std::min<double>(executor.connection().ask_for<double>("counters"),
                                         request_.method.counters.size());
  // These runs are not timed, so they may meet a set again.
  const InputSet* only_set = sets_used_ == 0 ? verifier_.inputs().first : nullptr;
  for (int pass = 0; pass < passes; pass++)
    verifier_.run(executor, only_set ? *only_set : next_set(), Clock::counters);
}

bool Measurement::is_sampled() const {
  return has_ended_ || (!series_.empty() && std::ranges::all_of(series_, [](const auto& entry) {
           return entry.second.is_complete();
         }));
}

Outcome Measurement::outcome() const {
  Outcome outcome = verifier_.outcome();
  if (series_.empty()) return outcome;
  for (const auto& [name, value] : disturbances_)
    outcome.notes[name] = value;
  series_.at(Clock::host).describe_in(outcome.notes);
  outer_clock_.describe_in(outcome);
  const Timing host = series_.at(Clock::host).timing();
  outcome.seconds = host;
  // Its copies are a part of its time.
  if (subject_.variant->manifest.keeps_host_arrays)
    outcome.copy_in_seconds = outcome.copy_out_seconds = summarize({0});
  if (!transfers_) return outcome;

  outcome.memory = memory_mode_names[static_cast<int>(
      subject_.needs_managed_memory() ? MemoryMode::managed : request_.method.memory)];
  outcome.copy_in_seconds = summarize(transfers_->in);
  outcome.copy_out_seconds = summarize(transfers_->out);
  const Timing device = series_.contains(Clock::device) ? series_.at(Clock::device).timing() : host;
  // Work on a stream that the device's clock does not wait for must not look free.
  const bool has_missed_work = device.median + blind_seconds_ < 0.75 * host.median;
  outcome.device_seconds = has_missed_work ? host : device;
  if (has_missed_work)
    outcome.notes["device_clock"] = "it missed some of the work, so the host's time stands in";
  return outcome;
}

}  // namespace polybench
