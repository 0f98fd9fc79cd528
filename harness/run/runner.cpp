#include "harness/run/runner.hpp"

#include <algorithm>

#include "harness/check/case_store.hpp"
#include "harness/plan/awkward_sizes.hpp"
#include "harness/results/npy.hpp"
#include "harness/run/recorder.hpp"
#include "harness/run/references.hpp"
#include "harness/support/text.hpp"
#include "harness/tune/store.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

class BatchRunner {
 public:
  BatchRunner(Run& run, std::size_t number)
      : run_(run),
        request_(run.request),
        batch_(run.plan.batches[number]),
        recorder_(run, number) {}

  void run() {
    recorder_.settle_on(machine_with_all_results());
    // The variant that is the others' reference needs another one, so it goes last.
    std::vector<std::size_t> order(batch_.variants.size());
    std::ranges::generate(order, [next = 0]() mutable { return next++; });
    std::ranges::stable_partition(order, [&](std::size_t variant) {
      return batch_.references.size() == 1 ||
             batch_.variants[variant].name != batch_.references.front().name;
    });
    for (const std::size_t variant : order) {
      run_.progress.begin_step(
          join({batch_.kernel.name(), name_of(batch_.type), batch_.variants[variant].name}, " "));
      recorder_.begin_variant(variant);
      run_variant(batch_.variants[variant]);
      recorder_.publish();
    }
  }

 private:
  /// Times of different machines must not be compared, so a case that another machine left half
  /// done is measured again, whole.
  std::shared_ptr<const Machine> machine_with_all_results() {
    std::shared_ptr<const Machine> machine;
    for (const Variant& variant : batch_.variants) {
      if (!variant.usable() || !built_for(variant, 0).usable()) continue;
      for (const Assignment& assignment : assign(built_for(variant, 0), 0, 1)) {
        const std::optional<Result> earlier = recorder_.holding(variant, assignment);
        if (!earlier || !earlier->machine || (machine && machine != earlier->machine))
          return nullptr;
        machine = earlier->machine;
      }
    }
    return machine;
  }

  void run_variant(const Variant& variant) {
    if (!variant.usable())
      return recorder_.record(variant, {batch_.cases.size() - 1}, outcome_of_unusable(variant));
    try {
      // The cases that one module serves go to one worker.
      for (std::size_t first = 0, last = 0; first < batch_.cases.size(); first = last) {
        const Variant& built = built_for(variant, first);
        if (!built.usable()) return recorder_.record(built, {first}, outcome_of_unusable(built));
        while (last < batch_.cases.size() && built_for(variant, last).module == built.module)
          last++;
        if (!run_cases(built, first, last)) return;
      }
    } catch (const NoReference& failure) {
      recorder_.record(variant, {}, Outcome::of(Status::failed, failure.what()));
    }
  }

  const Variant& built_for(const Variant& variant, std::size_t case_number) const {
    if (!variant.built_per_case()) return variant;
    return batch_.builds.at({variant.name, batch_.cases[case_number].sizes});
  }

  /// Only when something is left to run, since the reference can take longer than all the rest.
  void provide_reference(const Variant& variant) {
    if (!references_) {
      references_.emplace(batch_, request_.seed, run_.launcher, run_.devices);
      if (!request_.save_folder.empty()) save_inputs(references_->cases().front());
    }
    recorder_.name_reference(references_->provide_for(variant));
  }

  void save_inputs(const PreparedCase& prepared) const {
    const CaseStore store(prepared.store.number(), prepared.problem, CaseStore::Access::read);
    for (std::size_t index = 0; index < prepared.problem.arrays.size(); index++)
      if (const Array& array = prepared.problem.arrays[index]; array.has_input())
        save_npy(save_folder("input"), array, [&](Index first, Index) {
          return store.input(index) + first * size_of(array.type);
        });
  }

  fs::path save_folder(std::string name) const {
    std::ranges::replace(name, '/', '_');  // a user's file can go by its path
    return fs::absolute(request_.save_folder) / batch_.kernel.name() / name;
  }

  std::vector<Assignment> assign(const Variant& variant, std::size_t first, std::size_t last) {
    const Device& device = run_.devices.of(variant.manifest.backend).device;
    std::vector<Assignment> assignments;
    for (const Team team : teams_on(device, request_))
      for (std::size_t number = first; number < last; number++) {
        KnobSettings tuned;
        if (request_.uses_tuning && !request_.check_only)
          tuned = TuningEntry(batch_, variant, team.threads, device).knobs();
        for (const auto& asked : run_.plan.knob_settings.front())
          tuned.erase(asked.first);
        const std::string setup = run_.provenance.setup_of(
            batch_, variant, batch_.cases[number].sizes, team, tuned, device);
        for (KnobSettings knobs : run_.plan.knob_settings) {
          knobs.insert(tuned.begin(), tuned.end());
          assignments.push_back({number, team, knobs, tuned, setup});
        }
      }
    return assignments;
  }

  /// Says whether the variant's further cases are worth running.
  bool run_cases(const Variant& variant, std::size_t first, std::size_t last) {
    const std::vector<Assignment> assignments = assign(variant, first, last);
    for (std::size_t done = 0; done < assignments.size();) {
      if (recorder_.keep_earlier(variant, assignments[done])) {
        done++;
        continue;
      }
      const auto next = next_job(std::span(assignments).subspan(done));
      for (const Outcome& outcome :
           next[0].team.ranks > 0 ? launch_ranks(variant, next) : launch(variant, next)) {
        recorder_.record(variant, assignments[done++], outcome);
        // One fault tells enough, and a variant that hangs would cost a timeout for every case.
        if (ends_job(outcome) && batch_.cases.size() > 1) return false;
      }
      recorder_.publish();
    }
    return true;
  }

  /// A measurement has a worker to itself, so that it is on disk before the next begins.
  std::span<const Assignment> next_job(std::span<const Assignment> left) const {
    if (!request_.check_only) return left.first(1);
    if (left[0].team.ranks == 0) return left;
    return left.first(std::ranges::count(left, left[0].team, &Assignment::team));
  }

  Task task_of(const Variant& variant, const Assignment& assignment, const StoredCase& subject) {
    Task task = run_.launcher.task(request_.check_only ? Goal::verify : Goal::measure, variant,
                                   subject, batch_.cases[assignment.case_number].problem);
    task.threads = assignment.team.threads;
    task.ranks = assignment.team.ranks;
    task.knobs = assignment.knobs;
    return task;
  }

  /// Ranks make their own inputs, and judge their result by the kernel's identity.
  std::vector<Outcome> launch_ranks(const Variant& variant,
                                    std::span<const Assignment> assignments) {
    if (!request_.save_folder.empty())
      warn("the arrays of " + variant.name + " are not saved, since no rank has them whole");
    recorder_.name_reference("residual");
    std::vector<Task> tasks;
    for (const Assignment& assignment : assignments) {
      tasks.push_back(
          task_of(variant, assignment, {batch_.type, batch_.cases[assignment.case_number].sizes}));
      if (!request_.check_only) tasks.back().gate = {batch_.type, gate_sizes(batch_.kernel)};
    }
    return run_.launcher.launch(batch_.kernel, variant, tasks);
  }

  std::vector<Outcome> launch(const Variant& variant, std::span<const Assignment> assignments) {
    provide_reference(variant);
    const References& references = references_.value();
    std::vector<Task> tasks;
    for (const Assignment& assignment : assignments) {
      Task& task = tasks.emplace_back(
          task_of(variant, assignment, references.cases()[assignment.case_number].stored));
      if (!request_.check_only && !variant.built_per_case()) task.gate = references.gate().stored;
      if (!request_.save_folder.empty()) task.save_folder = save_folder(variant.name);
    }
    if (!request_.check_only && variant.built_per_case())
      if (const auto fault = fault_on_gate(variant, references.gate(), tasks.front().threads))
        return {*fault};
    return run_.launcher.launch(batch_.kernel, variant, tasks);
  }

  /// A module for one case cannot run the gate case, which therefore has its own.
  std::optional<Outcome> fault_on_gate(const Variant& variant, const PreparedCase& gate,
                                       int threads) const {
    const auto found = batch_.builds.find({variant.name, gate.stored.sizes});
    if (found == batch_.builds.end()) return std::nullopt;
    // A program may well refuse to compile for such sizes. That is as good as baking its own in.
    const Variant& built = found->second;
    if (!built.usable()) return std::nullopt;
    Task task = run_.launcher.task(Goal::verify, built, gate.stored, gate.problem);
    task.threads = threads;
    Outcome outcome = run_.launcher.launch(batch_.kernel, built, {task}).front();
    if (outcome.status == Status::ok) return std::nullopt;
    outcome.reason += ", on the trial case " + sizes_text(gate.stored.sizes);
    return outcome;
  }

  Run& run_;
  const Request& request_;
  const Batch& batch_;
  Recorder recorder_;
  std::optional<References> references_;
};

}  // namespace

void run_plan(const Plan& plan, const Request& request, Devices& devices, Ledger& ledger,
              const LastWords& last_words) {
  std::size_t steps = 0;
  for (const Batch& batch : plan.batches)
    steps += batch.variants.size();
  Run run{plan,
          request,
          devices,
          ledger,
          last_words,
          Launcher(request, devices),
          Provenance(request),
          Progress(steps)};
  for (std::size_t number = 0; number < plan.batches.size(); number++)
    BatchRunner(run, number).run();
}

}  // namespace polybench
