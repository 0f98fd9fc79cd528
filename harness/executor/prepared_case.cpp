#include "harness/executor/prepared_case.hpp"

#include <algorithm>
#include <cfenv>
#include <cstring>

#include "harness/executor/fifo_scope.hpp"
#include "harness/executor/transfers.hpp"
#include "harness/executor/watchdog.hpp"
#include "harness/support/module.hpp"

namespace polybench {

Problem define_problem(const Preparation& preparation, std::span<void* const> addresses) {
  if (const auto& original = preparation.original)
    return original->define(preparation.type, preparation.sizes, addresses, preparation.scalars);
  return Module(preparation.problem_module)
      .get<const KernelModule>("polybench_kernel")
      .define(preparation.type, preparation.sizes, addresses, preparation.scalars);
}

PreparedCase::PreparedCase(Backend& backend, const Opening& opening, Code code,
                           Preparation preparation)
    : backend_(backend),
      code_(std::move(code)),
      preparation_(std::move(preparation)),
      threads_(opening.threads),
      on_host_(backend.device().is_host()),
      works_in_shared_(works_in_shared_arrays(backend.device(), preparation_.method.guard_zones)),
      stopwatch_(preparation_.method.timer),
      problem_(define_problem(preparation_, {})),
      shared_(opening.shared_file, problem_),
      memory_(backend, preparation_.method.guard_zones),
      kept_memory_(backend, false),
      blocks_(problem_.arrays.size()),
      workspace_(backend, memory_, threads_, preparation_.knobs) {
  const bool managed = !on_host_ && preparation_.method.memory == MemoryMode::managed;
  std::vector<void*> addresses(blocks_.size());
  for (std::size_t index = 0; index < blocks_.size(); index++) {
    const Array& array = problem_.arrays[index];
    if (array.role == Role::scratch && !code_.classic) continue;
    if (works_in_shared_)
      memory_.adopt(array.name, blocks_[index] = shared_.blocks()[index], array.type);
    else
      blocks_[index] = memory_.allocate(array.name, array.bytes(), array.type, managed);
    addresses[index] = blocks_[index].data;
  }
  if (works_in_shared_) shared_.use_usual_pages();
  problem_ = define_problem(preparation_, addresses);
}

void PreparedCase::run(const RunOrder& order, const Handshake& handshake) {
  if (!works_in_shared_) take_inputs(order.kept_set);
  reset();
  if (code_.before_run) code_.before_run(problem_);
  std::optional<FifoScope> fifo;
  if (preparation_.method.fifo && fifo_refusal_.empty())
    fifo_refusal_ = fifo.emplace(backend_, threads_).refusal();
  scheduling_ = scheduling_in_force();

  if (order.waits) unmask_inputs(handshake.wait_for_go());
  if (order.waits && preparation_.method.cold_cache) backend_.unpin_cache_lines();
  set_caches();
  if (code_.wake) code_.wake();
  RunReport report = order.repeat_milliseconds > 0 ? repeat_for(1e-3 * order.repeat_milliseconds)
                                                   : time_run(order.clock);
  if (!works_in_shared_) report.checksums = backend_.checksums(blocks_);
  handshake.report(report);
}

void PreparedCase::take_inputs(int kept_set) {
  const bool is_kept = kept_sets_.contains(kept_set);
  if (kept_set >= 0) kept_sets_[kept_set].resize(blocks_.size());
  for (std::size_t index = 0; index < blocks_.size(); index++) {
    const Array& array = problem_.arrays[index];
    if (!array.has_input()) continue;
    if (kept_set < 0) {
      backend_.upload(blocks_[index], shared_.blocks()[index].data);
      continue;
    }
    Block& kept = kept_sets_[kept_set][index];
    if (!is_kept) {
      kept = kept_memory_.allocate(array.name, array.bytes(), array.type);
      backend_.upload(kept, shared_.blocks()[index].data);
    }
    backend_.copy(blocks_[index], kept);
  }
}

void PreparedCase::reset() {
  for (std::size_t index = 0; index < blocks_.size(); index++)
    if (const Array& array = problem_.arrays[index]; !array.has_input() && blocks_[index].data)
      backend_.fill(blocks_[index], poison_pattern(array.type));
  workspace_.reset_for_run();
  // The scratch memory. The judge flushes the shared arrays.
  if (works_in_shared_ && preparation_.method.cold_cache) backend_.flush(memory_.arrays());
  backend_.finish();
}

void PreparedCase::unmask_inputs(std::uint64_t key) {
  for (std::size_t index = 0; key != 0 && index < blocks_.size(); index++)
    if (problem_.arrays[index].has_input()) backend_.toggle_mask(blocks_[index], key + index);
}

void PreparedCase::set_caches() {
  const bool cold = preparation_.method.cold_cache;
  if (works_in_shared_ && !cold)
    backend_.checksums(blocks_);  // each thread reads its share
  else if (!works_in_shared_ && cold)
    backend_.flush(memory_.arrays());
  if (works_in_shared_) backend_.wake(cold ? blocks_ : std::span<const Block>());
  backend_.finish();
}

RunReport PreparedCase::time_run(Clock clock) {
  const Watchdog watchdog(preparation_.timeout_seconds);
  const bool rounds_up = preparation_.method.rounds_up;
  const auto launch = [&] {
    if (rounds_up) std::fesetround(FE_UPWARD);
    code_.run(problem_, workspace_);
    if (rounds_up) std::fesetround(FE_TONEAREST);
  };
  const auto run_to_end = [&] {
    launch();
    backend_.finish();
  };
  if (clock == Clock::host) return {stopwatch_.seconds_of(run_to_end)};
  if (clock == Clock::device) {
    const Backend::DeviceTime time = code_.waits_for_launches ? backend_.time_waiting_work(launch)
                                                              : backend_.time_on_device(launch);
    return {time.seconds, time.blind_seconds};
  }
  run_pass(passes_left_.back(), backend_, threads_, [&](const Action& start, const Action& stop) {
    start();
    run_to_end();
    stop();
  });
  passes_left_.pop_back();
  return {};
}

RunReport PreparedCase::repeat_for(double seconds) {
  GuardedMemory copies(backend_, false);
  std::vector<std::pair<Block, Block>> inputs_and_copies;
  for (std::size_t index = 0; index < blocks_.size(); index++)
    if (const Array& array = problem_.arrays[index]; array.is_overwritten_input()) {
      const Block copy = copies.allocate(array.name, array.bytes(), array.type);
      backend_.copy(copy, blocks_[index]);
      inputs_and_copies.emplace_back(blocks_[index], copy);
    }
  const double start = polybench_wall_seconds();
  double busy_seconds = 0;
  do {
    for (const auto& [input, copy] : inputs_and_copies)
      backend_.copy(input, copy);
    reset();
    busy_seconds += time_run(Clock::host).seconds;
  } while (polybench_wall_seconds() < start + seconds);
  return {busy_seconds / (polybench_wall_seconds() - start)};
}

void PreparedCase::fetch(const std::vector<int>& arrays) {
  for (const int index : arrays)
    backend_.download(shared_.blocks()[index].data, blocks_[index]);
}

Inspection PreparedCase::inspect() const {
  Inspection inspection;
  inspection.fault = memory_.find_stray_write();
  if (!fifo_refusal_.empty()) inspection.notes[fifo_refusal_note] = fifo_refusal_;
  workspace_.describe_in(inspection);
  stopwatch_.describe_in(inspection);
  inspection.scheduling = scheduling_;
  inspection.counters = counters_;
  return inspection;
}

int PreparedCase::plan_counters() {
  constexpr const char* why_not_on_gpu =
      "on a GPU only ncu's metrics are counted, such as dram__bytes.sum, and only for CUDA code in "
      "an executor of its own";
  for (const std::string& event : preparation_.method.counters)
    counters_.push_back({event, {}, on_host_ ? "" : why_not_on_gpu});
  if (on_host_) passes_left_ = plan_passes(counters_);
  return std::ssize(passes_left_);
}

TransferTimes PreparedCase::time_transfers() {
  constexpr int samples = 3;
  std::size_t largest_bytes = 1;
  for (std::size_t index = 0; index < blocks_.size(); index++) {
    largest_bytes = std::max(largest_bytes, blocks_[index].bytes);
    // No page may be first touched under the clock.
    std::memset(shared_.blocks()[index].data, 1, blocks_[index].bytes);
  }
  Transfers transfers(backend_, preparation_.method, largest_bytes);

  TransferTimes times{std::vector<double>(samples), std::vector<double>(samples)};
  for (int sample = 0; sample < samples; sample++)
    for (std::size_t index = 0; index < blocks_.size(); index++) {
      std::byte* on_host = shared_.blocks()[index].data;
      if (problem_.arrays[index].has_input())
        times.in[sample] += transfers.time_copy_in(blocks_[index], on_host);
      if (problem_.arrays[index].is_output())
        times.out[sample] += transfers.time_copy_out(on_host, blocks_[index]);
    }
  return times;
}

}  // namespace polybench
