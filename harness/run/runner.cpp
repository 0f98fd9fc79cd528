#include "harness/run/runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/check/case_store.hpp"
#include "harness/results/columns.hpp"
#include "harness/results/npy.hpp"
#include "harness/run/progress.hpp"
#include "harness/run/references.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

class BatchRunner {
 public:
  BatchRunner(const Batch& batch, const Plan& plan, const Request& request, Devices& devices)
      : batch_(batch), plan_(plan), request_(request), devices_(devices), launcher_(request) {}

  std::vector<Result> run(Progress& progress) {
    // The variant that is the others' reference needs another one, so it goes last.
    std::vector<std::size_t> order(batch_.variants.size());
    std::ranges::generate(order, [next = 0]() mutable { return next++; });
    std::ranges::stable_partition(order, [&](std::size_t variant) {
      return batch_.references.size() == 1 ||
             batch_.variants[variant].name != batch_.references.front().name;
    });
    for (const std::size_t variant : order) {
      progress.begin_step(
          join({batch_.kernel.name(), name_of(batch_.type), batch_.variants[variant].name}, " "));
      variant_number_ = variant;
      run_variant(batch_.variants[variant]);
    }

    std::vector<Result> results;
    for (auto& [place, result] : results_)
      results.push_back(std::move(result));
    return results;
  }

 private:
  struct Assignment {
    std::size_t case_number;
    Task task;
  };

  void run_variant(const Variant& variant) {
    if (!variant.usable()) return record_unusable(variant, batch_.cases.size() - 1);
    try {
      if (!references_) prepare();
      reference_name_ = references_->provide_for(variant);
    } catch (const NoReference& failure) {
      return record(variant, 0, 0, Outcome::of(Status::failed, failure.what()));
    }
    if (!variant.built_per_case) return run_cases(variant, 0, batch_.cases.size());

    for (std::size_t number = 0; number < batch_.cases.size(); number++) {
      const Variant built = build_classic(batch_.kernel, variant, batch_.type,
                                          batch_.cases[number].sizes, request_.compilers);
      if (!built.usable()) return record_unusable(built, number);
      run_cases(built, number, number + 1);
    }
  }

  void prepare() {
    references_.emplace(batch_, request_.seed, launcher_, devices_);
    if (request_.save_folder.empty()) return;
    const PreparedCase& prepared = references_->cases().front();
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
    const bool threaded = devices_.of(variant.manifest.backend).device.threaded;
    std::vector<Assignment> assignments;
    for (const int threads : threaded ? plan_.thread_counts : std::vector{1})
      for (std::size_t number = first; number < last; number++)
        for (const KnobSettings& knobs : plan_.knob_settings) {
          const PreparedCase& prepared = references_->cases()[number];
          Task task = launcher_.task(request_.check_only ? Goal::verify : Goal::measure, variant,
                                     prepared.stored, prepared.problem);
          task.threads = threads;
          task.knobs = knobs;
          if (!request_.check_only && !variant.built_per_case)
            task.gate = references_->gate().stored;
          if (!request_.save_folder.empty()) task.save_folder = save_folder(variant.name);
          assignments.push_back({number, task});
        }
    return assignments;
  }

  void run_cases(const Variant& variant, std::size_t first, std::size_t last) {
    const std::vector<Assignment> assignments = assign(variant, first, last);
    for (std::size_t done = 0; done < assignments.size();) {
      std::vector<Task> tasks;
      for (const Assignment& assignment : std::span(assignments).subspan(done))
        tasks.push_back(assignment.task);
      for (const Outcome& outcome : launcher_.launch(batch_.kernel, variant, tasks)) {
        const Assignment& assignment = assignments[done++];
        record(variant, assignment.case_number, assignment.task.threads, outcome);
        // One fault tells enough, and a variant that hangs would cost a timeout for every case.
        if (ends_job(outcome) && batch_.cases.size() > 1) return;
      }
    }
  }

  void record_unusable(const Variant& variant, std::size_t case_number) {
    reference_name_ = "";
    record(variant, case_number, 0,
           variant.why_failed.empty() ? Outcome::of(Status::skipped, variant.why_skipped)
                                      : Outcome::of(Status::failed, variant.why_failed));
  }

  void record(const Variant& variant, std::size_t case_number, int threads,
              const Outcome& outcome) {
    const Case& planned = batch_.cases[case_number];
    const Device device = threads > 0 ? devices_.of(variant.manifest.backend).device : Device();
    Result result;
    result.kernel = batch_.kernel.name();
    result.variant = variant.name;
    result.backend = variant.manifest.backend;
    result.device = device.name;
    result.compiled_with = variant.compiled_with;
    result.type = batch_.type;
    result.dataset = planned.dataset;
    result.sizes = planned.sizes;
    result.seed = request_.seed;
    result.threads = device.threaded ? threads : 0;
    result.cold_cache = request_.method.cold_cache;
    result.reference = threads > 0 ? reference_name_ : "";
    result.tolerance = planned.problem.tolerance;
    result.operations = planned.problem.operations;
    result.compulsory_bytes = planned.problem.compulsory_bytes;
    result.outcome = outcome;

    const auto [first, last] = results_.equal_range({case_number, variant_number_});
    // A sweep of knobs that this variant does not have repeats the same thing.
    if (std::any_of(first, last, [&](const auto& earlier) {
          return earlier.second.threads == result.threads &&
                 earlier.second.outcome.status == outcome.status &&
                 earlier.second.outcome.knobs == outcome.knobs;
        }))
      return;
    if (!outcome.printed.empty() && shown_output_ != outcome.printed)
      warn(printable(fmt::format("{} of {} printed:\n{}", variant.name, result.kernel,
                                 shown_output_ = outcome.printed)));
    results_.emplace(std::pair(case_number, variant_number_), std::move(result));
  }

  const Batch& batch_;
  const Plan& plan_;
  const Request& request_;
  Devices& devices_;
  Launcher launcher_;
  std::optional<References> references_;
  std::size_t variant_number_ = 0;
  std::string reference_name_, shown_output_;
  std::multimap<std::pair<std::size_t, std::size_t>, Result> results_;
};

}  // namespace

void run_plan(const Plan& plan, const Request& request, Devices& devices,
              const std::function<void(std::vector<Result>)>& deliver) {
  std::size_t steps = 0;
  for (const Batch& batch : plan.batches)
    steps += batch.variants.size();
  Progress progress(steps);
  for (const Batch& batch : plan.batches)
    deliver(BatchRunner(batch, plan, request, devices).run(progress));
}

}  // namespace polybench
