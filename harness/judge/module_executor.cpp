#include "harness/judge/module_executor.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "harness/check/array_passes.hpp"
#include "harness/judge/cpu_wait.hpp"
#include "harness/support/host.hpp"
#include "polybench.h"

namespace polybench {
namespace {

/// It can only grow, or an executor could take the pages away from under the judge.
Descriptor make_shared_file() {
  Descriptor file(
      or_throw(memfd_create("polybench-arrays", MFD_CLOEXEC | MFD_ALLOW_SEALING), "memfd_create"));
  or_throw(fcntl(file.number(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL), "sealing a file");
  return file;
}

/// Without pages, so that the executor's threads are the first to touch them.
void empty_shared_file(int file, std::size_t bytes) {
  struct stat facts{};
  fstat(file, &facts);
  fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, facts.st_size);
  or_throw(ftruncate(file, std::max<off_t>(facts.st_size, bytes)), "making room for a case");
}

}  // namespace

ModuleExecutor::ModuleExecutor(const Setup& setup)
    : ExecutorHandle(setup), shared_file_(make_shared_file()) {
  const Variant& variant = *setup.subject.variant;
  const Method& method = setup.request.method;
  Opening opening = this->opening();
  opening.shared_file = shared_file_.number();
  if (is_confined(variant, setup.request)) {
    // Not in /tmp, where some systems run no code, as an OpenCL driver must from its cache.
    Sandbox& sandbox = opening.sandbox.emplace(
        Sandbox{{variant.module, setup.kernel.problem_module(), opening.backend_module},
                own_folder_.emplace(variant.module.parent_path()).path(),
                setup.subject.found.device.runs_beside_host(),
                method.fifo || !method.counters.empty()});
    sandbox.hiding = setup.request.compilers.limits.hiding;
    if (opening.host_module) sandbox.readable.push_back(*opening.host_module);
    sandbox.readable.insert(sandbox.readable.end(), variant.named_software.begin(),
                            variant.named_software.end());
    if (!opening.observers.tool.empty()) {
      sandbox.accepts_tools = sandbox.keeps_instruments = true;
      sandbox.readable.push_back(std::filesystem::read_symlink("/proc/self/exe"));
      sandbox.readable.push_back(Folders::of_this_program().build / "deps");
    }
  }
  connection_.emplace(opening);
}

// Its processes must be gone before their folder is.
ModuleExecutor::~ModuleExecutor() { connection_.reset(); }

void ModuleExecutor::prepare(const CaseInputs& inputs, const InputSet& like,
                             const KnobSettings& knobs, const Method& method) {
  const Device& device = setup_.subject.found.device;
  const Problem as_run = setup_.kernel.define(run_type(), inputs.sizes);
  problem_ = inputs.problem;
  known_.clear();
  empty_shared_file(shared_file_.number(), SharedArrays::bytes_needed(as_run));
  arrays_ = shared_.emplace(shared_file_.number(), as_run).blocks();
  for (std::size_t index = 0; index < arrays_.size(); index++)
    arrays_[index].bytes = problem_->arrays[index].bytes();

  works_in_shared_ = works_in_shared_arrays(device, method.guard_zones);
  flushes_ = works_in_shared_ && method.cold_cache;
  const double room = device.is_integrated() ? 256e6 : device.memory_bytes / 3.0;
  keeps_sets_ =
      !device.is_host() && setup_.subject.is_trusted && !setup_.is_reference &&
      inputs.of_one_preparation().size() * problem_->bytes_where(&Array::has_input) < room;
  ExecutorHandle::prepare(inputs, like, knobs, method);
}

void ModuleExecutor::hand_over(const InputSet& set, Known& known, std::uint64_t mask_key) {
  known.checksums.resize(arrays_.size());
  for (std::size_t index = 0; index < arrays_.size(); index++) {
    const Array& array = problem_->arrays[index];
    const Block block = shared_.value().blocks()[index];
    if (array.has_input()) set.write_input(index, block.data);
    if (array.role == Role::in && !known.checksums[index] && !setup_.is_reference)
      known.checksums[index] = checksum_of(block);
    if (array.has_input() && block.bytes > array.bytes()) widen_floats(block);
    if (array.has_input() && mask_key != 0) toggle_mask(block, mask_key + index);
    if (flushes_ && (array.role != Role::scratch || setup_.subject.variant->manifest.classic))
      flush_from_caches(block);
  }
}

// A variant that is not trusted cannot see its inputs before the judge's clock starts, nor change
// its outputs after that stops. On the host its process stands still outside that time. A device
// gets masked inputs and their key at the start, and gives the outputs' checksums at the end.
CheckedRun ModuleExecutor::perform(const InputSet& set, Clock clock, int repeat_milliseconds) {
  Connection& executor = connection();
  const bool is_trusted = setup_.subject.is_trusted;
  const auto [entry, is_new] = known_.try_emplace(&set, Known{static_cast<int>(known_.size())});
  const RunOrder order{clock, works_in_shared_ || !is_trusted,
                       keeps_sets_ ? entry->second.number : -1, repeat_milliseconds};
  const std::uint64_t key = works_in_shared_ || is_trusted ? 0 : random_bits() | 1;
  const auto await_pause = [&] {
    if (setup_.subject.found.device.is_host()) executor.await_pause();
  };
  const auto cpu_seconds = [&] {
    const double seconds = is_trusted ? 0 : executor.usage().cpu_seconds;
    return setup_.subject.found.device.runs_beside_host() ? 0 : seconds;
  };
  const auto cpu_wait = [&] { return CpuWait(executor.process_id(), !is_trusted); };

  if (!works_in_shared_ && (is_new || !keeps_sets_)) hand_over(set, entry->second, key);
  if (!order.waits) return {executor.ask_for<RunReport>("run", encode(order)), {}};
  executor.ask("run", encode(order));
  await_pause();
  const double cpu_when_paused = cpu_seconds();
  if (works_in_shared_) hand_over(set, entry->second, 0);
  std::optional<CpuWait> wait_at_start;
  if (setup_.subject.found.device.is_host()) wait_at_start = cpu_wait();
  const double cpu_at_start = cpu_seconds();

  const std::string go = std::to_string(key);
  const double start = polybench_wall_seconds();
  const std::string answer = executor.ask("go", go);
  await_pause();
  const double seconds = polybench_wall_seconds() - start;

  CheckedRun run{Connection::read<RunReport>(answer), {}};
  if (wait_at_start) run.waiting_seconds = cpu_wait().seconds_since(*wait_at_start);
  if (is_trusted) return run;
  // A timer can wake a stopped process.
  run.outer_seconds = seconds + (cpu_at_start - cpu_when_paused);
  run.cpu_seconds = cpu_seconds() - cpu_at_start;
  return run;
}

CheckedRun ModuleExecutor::run(const InputSet& set, Clock clock) {
  CheckedRun run = perform(set, clock);
  std::vector<std::uint64_t> checksums = run.report.checksums;
  checksums.resize(arrays_.size());
  for (std::size_t index = 0; works_in_shared_ && index < arrays_.size(); index++)
    if (const Array& array = problem_->arrays[index]; array.role == Role::in || array.is_output())
      checksums[index] = checksum_of(arrays_[index]);
  run.verdict = check(set, checksums);
  return run;
}

// An array with the checksum of one that was right is right. So a variant that repeats its bits
// leaves its arrays on the device.
Verdict ModuleExecutor::check(const InputSet& set, const std::vector<std::uint64_t>& checksums) {
  Known& known = known_.at(&set);
  std::vector<int> news;
  // Changed inputs come first: a wrong output may only be their consequence.
  for (const bool are_outputs : {false, true})
    for (int index = 0; const Array& array : problem_->arrays) {
      if ((are_outputs ? array.is_output() : array.role == Role::in) &&
          known.checksums[index] != checksums[index])
        news.push_back(index);
      index++;
    }
  Verdict verdict{known.error, 0, ""};
  if (news.empty()) return verdict;

  fetch(news);
  const bool was_checked = known.checksums[news.back()].has_value();
  for (const int index : news) {
    const Array& array = problem_->arrays[index];
    const Block found = arrays_[index];
    if (array.role == Role::in) {
      verdict.add(set.describe_changed_input(index, found));
      continue;
    }
    if (!works_in_shared_ && checksum_of(found) != checksums[index])
      verdict.add({0, 0, array.name + " was still changing after the variant had returned"});
    verdict.add(set.judge_output(index, found));
    if (known.first_outputs)
      verdict.add(
          {0, 0, describe_difference(array, found.data, known.first_outputs->expected(index))});
    known.checksums[index] = checksums[index];
  }
  if (!was_checked && verdict.cells_compared == 0)
    verdict.add({0, 0, "the problem has no cell to compare"});
  if (setup_.request.repeats_bits && !known.first_outputs)
    known.first_outputs.emplace(*problem_, set.seed(), set.scalars()).expect(arrays_);
  known.error = verdict.error;
  return verdict;
}

void ModuleExecutor::fetch(const std::vector<int>& arrays) {
  if (!works_in_shared_) connection().ask("fetch", encode(arrays));
}

Arrays ModuleExecutor::outputs() {
  std::vector<int> outputs;
  for (int index = 0; index < std::ssize(arrays_); index++)
    if (problem_->arrays[index].is_output()) outputs.push_back(index);
  fetch(outputs);
  return arrays_;
}

Arrays ModuleExecutor::compute(const InputSet& set) {
  perform(set, Clock::host);
  outputs();
  for (std::size_t index = 0; index < arrays_.size(); index++)
    if (const Block block = shared_.value().blocks()[index];
        problem_->arrays[index].is_output() && block.bytes > arrays_[index].bytes)
      narrow_to_floats(block);
  return arrays_;
}

}  // namespace polybench
