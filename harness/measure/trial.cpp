#include "harness/measure/trial.hpp"

#include <algorithm>

#include "harness/check/poison.hpp"
#include "harness/measure/fifo_scope.hpp"
#include "harness/measure/transfers.hpp"
#include "harness/measure/watchdog.hpp"
#include "harness/results/npy.hpp"
#include "polybench.h"

namespace polybench {
namespace {

constexpr int copy_samples = 3;

}  // namespace

Trial::Trial(Setup setup)
    : setup_(std::move(setup)),
      on_host_(setup_.backend.device().is_host()),
      stopwatch_(setup_.method.timer),
      stored_(setup_.kernel.define(setup_.case_type, setup_.sizes, {})),
      problem_(setup_.kernel.define(setup_.run_type, setup_.sizes, {})),
      store_(setup_.store, stored_, setup_.access),
      memory_(setup_.backend, setup_.method.guard_zones),
      spare_memory_(setup_.backend, false),
      blocks_(problem_.arrays.size()),
      spares_(problem_.arrays.size()),
      workspace_(setup_.backend, memory_, setup_.threads, setup_.knobs) {
  const bool managed = !on_host_ && setup_.method.memory == MemoryMode::managed;
  std::vector<void*> addresses(problem_.arrays.size());
  for (std::size_t index = 0; index < problem_.arrays.size(); index++) {
    const Array& array = problem_.arrays[index];
    if (array.role == Role::scratch && !setup_.classic) continue;
    blocks_[index] = memory_.allocate(array.name, array.bytes(), array.type, managed);
    addresses[index] = blocks_[index].data;
    if (array.role == Role::in) upload_input(index, blocks_[index]);
    if (array.is_overwritten_input() && !on_host_) {
      spares_[index] = spare_memory_.allocate(array.name, array.bytes(), array.type);
      upload_input(index, spares_[index]);
    }
  }
  problem_ = setup_.kernel.define(setup_.run_type, setup_.sizes, addresses);
}

void Trial::upload_input(std::size_t array, Block to) {
  if (stored_.arrays[array].type == problem_.arrays[array].type)
    return setup_.backend.upload(to, store_.input(array));

  const auto* narrow = reinterpret_cast<const float*>(store_.input(array));
  const Index size = problem_.arrays[array].size();
  std::vector<double> wide;
  for (Index first = 0; first < size; first += elements_per_read) {
    wide.assign(narrow + first, narrow + std::min(first + elements_per_read, size));
    setup_.backend.upload({to.data + first * sizeof(double), wide.size() * sizeof(double)},
                          reinterpret_cast<const std::byte*>(wide.data()));
  }
}

void Trial::reset() {
  for (std::size_t index = 0; index < blocks_.size(); index++) {
    const Array& array = problem_.arrays[index];
    if (spares_[index].data)
      setup_.backend.copy(blocks_[index], spares_[index]);
    else if (array.is_overwritten_input())
      upload_input(index, blocks_[index]);
    else if (!array.has_input() && blocks_[index].data)
      setup_.backend.fill(blocks_[index], poison_pattern(array.type));
  }
  workspace_.reset_for_run();
  setup_.backend.finish();
}

void Trial::flush_caches() {
  if (setup_.method.cold_cache) setup_.backend.flush(memory_.arrays());
  setup_.backend.finish();
}

auto Trial::supervised(auto work) {
  const Watchdog watchdog(setup_.timeout_seconds);
  std::optional<FifoScope> fifo;
  if (setup_.method.fifo && fifo_refusal_.empty())
    fifo_refusal_ = fifo.emplace(setup_.backend, setup_.threads).refusal();
  scheduling_ = scheduling_in_force();
  return work();
}

void Trial::run_variant() {
  setup_.variant(problem_, workspace_);
  setup_.backend.finish();
}

double Trial::run() {
  return supervised([&] { return stopwatch_.seconds_of([&] { run_variant(); }); });
}

Backend::DeviceTime Trial::run_on_device_clock() {
  return supervised(
      [&] { return setup_.backend.time_on_device([&] { setup_.variant(problem_, workspace_); }); });
}

void Trial::run_between(const std::function<void()>& before, const std::function<void()>& after) {
  supervised([&] {
    before();
    run_variant();
    after();
  });
}

void Trial::record_conditions(Outcome& outcome) const {
  stopwatch_.record_in(outcome);
  outcome.scheduling = scheduling_;
  if (!fifo_refusal_.empty()) outcome.notes[fifo_refusal_note] = fifo_refusal_;
  if (!on_host_) outcome.memory = memory_mode_names[static_cast<int>(setup_.method.memory)];
}

ArrayReader Trial::reader(std::size_t array) {
  return [this, array](Index first, Index count) -> const std::byte* {
    const std::size_t width = size_of(problem_.arrays[array].type);
    const Block piece{blocks_[array].data + first * width, count * width};
    if (on_host_) return piece.data;
    staging_.resize(std::max(staging_.size(), piece.bytes));
    setup_.backend.download(staging_.data(), piece);
    return staging_.data();
  };
}

Verdict Trial::judge() {
  // Stray writes and changed inputs come first: a wrong output may only be their consequence.
  Verdict verdict;
  verdict.fault = memory_.find_stray_write();
  for (std::size_t index = 0; index < blocks_.size(); index++)
    if (problem_.arrays[index].role == Role::in)
      verdict.add(compare_input(problem_.arrays[index], reader(index), store_.input(index)));
  for (std::size_t index = 0; index < blocks_.size(); index++)
    if (problem_.arrays[index].is_output())
      verdict.add(compare_output(problem_.arrays[index], reader(index), store_.reference(index),
                                 store_.input(index), problem_.tolerance));
  if (verdict.cells_compared == 0) verdict.add({0, 0, "the problem has no cell to compare"});
  return verdict;
}

std::vector<Trial::Output> Trial::outputs() const {
  std::vector<Output> outputs;
  for (std::size_t index = 0; index < blocks_.size(); index++)
    if (problem_.arrays[index].is_output())
      outputs.push_back({blocks_[index], problem_.arrays[index].type});
  return outputs;
}

void Trial::store_as_reference() {
  if (const std::string fault = memory_.find_stray_write(); !fault.empty())
    throw std::runtime_error(fault);
  for (std::size_t index = 0; index < blocks_.size(); index++) {
    const Array& array = problem_.arrays[index];
    if (!array.is_output()) continue;
    const ArrayReader read = reader(index);
    for (Index first = 0; first < array.size(); first += elements_per_read) {
      const Index count = std::min(elements_per_read, array.size() - first);
      with_type(array.type, [&]<class T>(T) {
        std::copy_n(reinterpret_cast<const T*>(read(first, count)), count,
                    store_.reference(index) + first);
      });
    }
  }
}

void Trial::save_outputs(const std::filesystem::path& folder) {
  for (std::size_t index = 0; index < blocks_.size(); index++)
    if (problem_.arrays[index].is_output()) save_npy(folder, problem_.arrays[index], reader(index));
}

void Trial::time_transfers(Outcome& outcome) {
  std::size_t largest_bytes = 1;
  for (const Block& block : blocks_)
    largest_bytes = std::max(largest_bytes, block.bytes);
  Transfers transfers(setup_.backend, setup_.method, largest_bytes);
  const bool migrates = setup_.method.memory == MemoryMode::managed;

  std::vector<double> in(copy_samples), out(copy_samples);
  for (int sample = 0; sample < copy_samples; sample++)
    for (std::size_t index = 0; index < blocks_.size(); index++) {
      // A copy into an in/out array would replace the result, which may yet be saved.
      const Block target = spares_[index].data && !migrates ? spares_[index] : blocks_[index];
      if (problem_.arrays[index].has_input())
        in[sample] += transfers.time_copy_in(target, store_.input(index));
      if (problem_.arrays[index].is_output())
        out[sample] += transfers.time_copy_out(blocks_[index]);
    }
  outcome.copy_in_seconds = summarize(std::move(in));
  outcome.copy_out_seconds = summarize(std::move(out));
}

}  // namespace polybench
