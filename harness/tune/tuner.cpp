#include "harness/tune/tuner.hpp"

#include <fmt/format.h>

#include "harness/plan/teams.hpp"
#include "harness/plan/variant_choice.hpp"
#include "harness/results/columns.hpp"
#include "harness/results/table_parts.hpp"
#include "harness/run/progress.hpp"
#include "harness/run/references.hpp"
#include "harness/support/text.hpp"
#include "harness/tune/search.hpp"
#include "harness/tune/store.hpp"
#include "polybench.h"

namespace polybench {
namespace {

constexpr double usual_seconds_each = 60;

class Tuner {
 public:
  explicit Tuner(const Request& request)
      : request_(request),
        devices_(request.device),
        plan_(make_plan(request, devices_)),
        launcher_(request, devices_) {
    for (const Batch& batch : plan_.batches)
      for (const Variant& variant : batch.variants)
        if (is_featured(variant, request)) add_subjects(batch, variant);
    table_.add_row(
        {"kernel", "type", "sizes", "variant", "outcome", "tried", "default", "speed-up"});
  }

  ExitStatus run(double budget_seconds) {
    const double deadline =
        polybench_wall_seconds() +
        (budget_seconds > 0 ? budget_seconds : usual_seconds_each * subjects_.size());
    {
      Progress progress(subjects_.size());
      for (std::size_t left = subjects_.size(); const Subject& subject : subjects_) {
        progress.begin_step(subject.batch.kernel.name() + " " + subject.variant.name);
        tune(subject, deadline, left--);
      }
    }
    fmt::print("{}{}{}", subjects_.empty() ? "" : table_.text(), skipped_text(others_),
               faults_text(others_));
    if (std::ranges::any_of(others_, ends_job, &Result::outcome)) return something_wrong;
    return subjects_.empty() ? nothing_can_run : all_right;
  }

 private:
  struct Subject {
    const Batch& batch;
    const Variant& variant;
    int threads;
  };

  void add_subjects(const Batch& batch, const Variant& variant) {
    if (!variant.usable()) return note({batch, variant, 0}, outcome_of_unusable(variant));
    const Device& device = devices_.of(variant.manifest.backend).device;
    if (variant.manifest.classic || device.has_ranks())
      return note({batch, variant, 0},
                  Outcome::of(Status::skipped, "classic programs and ranks are not tuned"));
    for (const Team team : teams_on(device, request_))
      subjects_.push_back({batch, variant, team.threads});
  }

  Result result_of(const Subject& subject) {
    Result result;
    result.kernel = subject.batch.kernel.name();
    result.variant = subject.variant.name;
    result.type = subject.batch.type;
    result.dataset = subject.batch.cases.front().dataset;
    result.sizes = subject.batch.cases.front().sizes;
    if (subject.threads > 0 && devices_.of(subject.variant.manifest.backend).device.threaded)
      result.threads = subject.threads;
    return result;
  }

  void note(const Subject& subject, Outcome outcome) {
    others_.emplace_back(result_of(subject)).outcome = std::move(outcome);
  }

  Outcome measure(const Subject& subject, const KnobSettings& knobs) {
    const PreparedCase& prepared = references_.value().cases().front();
    Task task = launcher_.task(Goal::measure, subject.variant, prepared.stored, prepared.problem);
    task.threads = subject.threads;
    task.knobs = knobs;
    task.gate = references_.value().gate().stored;
    return launcher_.launch(subject.batch.kernel, subject.variant, {task}).front();
  }

  /// It gets an equal share of the time with the others that are `left`.
  void tune(const Subject& subject, double deadline, std::size_t left) {
    if (polybench_wall_seconds() >= deadline) return show(subject, "no time was left", {});
    try {
      if (std::exchange(batch_of_references_, &subject.batch) != &subject.batch)
        references_.emplace(subject.batch, request_.seed, launcher_, devices_);
      references_.value().provide_for(subject.variant);
    } catch (const NoReference& failure) {
      return note(subject, Outcome::of(Status::failed, failure.what()));
    }
    Search search =
        search_knobs([&](const KnobSettings& knobs) { return measure(subject, knobs); },
                     (deadline - polybench_wall_seconds()) / left, polybench_wall_seconds);
    if (search.usual.status != Status::ok) return note(subject, search.usual);
    for (auto& [knobs, outcome] : search.faults) {
      outcome.reason += knobs.empty() ? "" : ", with the knobs " + knobs_text(knobs);
      note(subject, outcome);
    }

    const TuningEntry entry(subject.batch, subject.variant, subject.threads,
                            devices_.of(subject.variant.manifest.backend).device);
    if (!search.winner.empty())
      entry.keep(search.winner, search.speedup);
    else if (search.is_complete)
      entry.forget();
    const std::string found = search.usual.knobs.empty() ? "it has no knobs"
                              : search.winner.empty()    ? "the default stands"
                                                         : "kept " + knobs_text(search.winner);
    show(subject, found + (search.is_complete ? "" : "; time ran out"), search);
  }

  void show(const Subject& subject, const std::string& outcome, const Search& search) {
    const Result result = result_of(subject);
    const std::optional<Timing>& usual = search.usual.seconds;
    table_.add_row({result.kernel, name_of(result.type),
                    result.dataset.empty() ? sizes_text(result.sizes) : result.dataset,
                    label_of(result, {}), outcome, std::to_string(search.tried),
                    usual ? seconds_text(usual->median) : "",
                    search.winner.empty() ? "" : figure(search.speedup) + "×"});
  }

  const Request& request_;
  Devices devices_;
  Plan plan_;
  Launcher launcher_;
  std::vector<Subject> subjects_;
  const Batch* batch_of_references_ = nullptr;
  std::optional<References> references_;
  Columns table_{5};
  /// Those that were skipped, wrong or failed.
  std::vector<Result> others_;
};

}  // namespace

ExitStatus tune(const Request& request, double budget_seconds) {
  tuning_folder();  // refused now, and not after the search
  return Tuner(request).run(budget_seconds);
}

}  // namespace polybench
