#include "harness/explain/explainer.hpp"

#include <fmt/format.h>

#include <list>

#include "harness/explain/gpu_sanitizers.hpp"
#include "harness/explain/sanitizers.hpp"
#include "harness/explain/speed.hpp"
#include "harness/explain/verdict.hpp"
#include "harness/plan/variant_choice.hpp"
#include "harness/results/machine.hpp"
#include "harness/run/description.hpp"
#include "harness/run/progress.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

// The sanitizers make a run some twenty times longer.
constexpr double most_classic_seconds_to_sanitize = 0.03;

/// What the explanations of one command share.
struct Inquiry {
  const Request& request;
  Questions questions;
  Devices devices;
  Plan plan;
  /// The cases of `check`, once they are needed.
  std::optional<Plan> awkward_plan = {};
};

class Explainer {
 public:
  Explainer(Inquiry& inquiry, const Batch& batch, const Variant& variant, Team team)
      : inquiry_(inquiry), batch_(batch), variant_(variant), team_(team) {}

  Explanation run() {
    explanation_.source = absolute(variant_.source);
    if (const Variant& built = built_for(batch_, variant_, 0); !built.usable()) {
      explanation_.result =
          describe(batch_, {&built}, inquiry_.request, outcome_of_unusable(built));
      add_verdict();
      return explanation_;
    }
    Examination& asked = examine(batch_, batch_.cases.front().sizes);
    Examination* wrong = judge(asked);
    if (explanation_.result.outcome.status == Status::skipped) return explanation_;

    const bool has_tools = asked.is_on_cpu() || asked.device().runs_cuda();
    if (!has_tools)
      explanation_.not_tried.emplace_back(
          "Sanitizers and profiles are only for one process on the CPU, and for CUDA.");
    else if (!variant_.is_script() && (wrong || inquiry_.questions.faults))
      sanitize(wrong);
    add_verdict();
    if (wrong && asked.is_on_cpu() && !variant_.is_script() && !has_timed_out())
      trace_to_its_source(explanation_.findings.back(), *wrong);
    if (explanation_.findings.empty() && inquiry_.questions.speed && has_tools)
      explain_speed(asked, explanation_);
    return explanation_;
  }

 private:
  Examination& examine(const Batch& batch, const Sizes& sizes) {
    for (Examination& known : examinations_)
      if (known.batch().cases.front().sizes == sizes && known.batch().type == batch.type &&
          known.threads() == team_.threads)
        return known;
    return examinations_.emplace_back(batch, variant_, sizes, team_,
                                      inquiry_.plan.knob_settings.front(), inquiry_.request,
                                      inquiry_.devices);
  }

  /// Gives the case on which it is wrong or fails, if there is one.
  Examination* judge(Examination& asked) {
    std::vector<std::string> peers;
    if (!batch_.kernel.original()) peers = {tuned_peer_of(asked)};
    if (!batch_.kernel.original() && is_quick_to_repeat(asked.problem()))
      peers.push_back(classic_variant);
    const std::vector<Result> results =
        inquiry_.questions.speed ? asked.time_beside(peers) : std::vector{asked.check()};
    const Outcome& outcome = (explanation_.result = results.front()).outcome;
    if (outcome.is_fault()) return outcome.was_on_trial ? &examine(batch_, batch_.trial) : &asked;
    for (const Result& peer : std::span(results).subspan(1))
      if (const auto& seconds = peer.outcome.seconds)
        explanation_.budget.peer_seconds[peer.variant] = seconds->median;
    const bool tries_more = inquiry_.questions.faults && !inquiry_.request.has_sizes();
    return tries_more && outcome.status == Status::ok ? check_awkward_sizes() : nullptr;
  }

  Examination* check_awkward_sizes() {
    Request request = inquiry_.request;
    request.check_only = true;
    request.shows_warnings = false;
    if (!inquiry_.awkward_plan) inquiry_.awkward_plan = make_plan(request, inquiry_.devices);
    for (const Batch& batch : inquiry_.awkward_plan->batches) {
      const auto variant = std::ranges::find(batch.variants, variant_.name, &Variant::name);
      if (batch.kernel.name() != batch_.kernel.name() || batch.type != batch_.type ||
          variant == batch.variants.end() || !variant->usable())
        continue;
      if (const std::optional<Result> fault = first_fault(batch, *variant, request)) {
        explanation_.result = *fault;
        team_.threads = std::max(1, fault->threads);
        return &examine(batch, fault->sizes);
      }
      explanation_.passed.push_back(
          fmt::format("It is right on the {} sizes of `polybench check`.", batch.cases.size()));
    }
    return nullptr;
  }

  std::optional<Result> first_fault(const Batch& batch, const Variant& variant,
                                    const Request& request) {
    std::vector<Subject> subjects;
    const Devices::Found found = inquiry_.devices.of(built_for(batch_, variant_, 0).manifest);
    for (const Team team : teams_on(found.device, request))
      for (std::size_t number = 0; number < batch.cases.size(); number++)
        if (const Variant& built = built_for(batch, variant, number); built.usable())
          subjects.push_back(make_subject(batch, built, number, found, team,
                                          inquiry_.plan.knob_settings.front(), request));
    std::optional<Result> fault;
    Judge(batch, request, inquiry_.devices)
        .measure(subjects, [&](const Subject& subject, const Outcome& outcome) {
          if (outcome.is_fault() && !fault) fault = describe(batch, subject, request, outcome);
        });
    return fault;
  }

  bool has_timed_out() const { return explanation_.result.outcome.reason.starts_with("timed out"); }

  /// The case on which it is wrong, or one large enough to pass a program's thresholds; and the
  /// trial case, whose sizes are primes.
  void sanitize(Examination* wrong) {
    if (has_timed_out()) return;
    std::vector<Examination*> cases;
    const auto consider = [&](const Sizes& sizes) {
      const auto copy = batch_.copies.find(variant_.name);
      if (copy != batch_.copies.end() && !copy->second.fits(sizes)) return;
      const bool is_known = wrong && wrong->batch().cases.front().sizes == sizes;
      if (batch_.kernel.define(batch_.type, sizes).classic_seconds() >
          most_classic_seconds_to_sanitize)
        return;
      Examination* examination = is_known ? wrong : &examine(batch_, sizes);
      if (std::ranges::count(cases, examination) == 0) cases.push_back(examination);
    };
    // Nothing tells how long an original takes at other sizes.
    if (!batch_.kernel.original()) {
      consider(wrong ? wrong->batch().cases.front().sizes : batch_.cases.front().sizes);
      for (const char* dataset : {"MEDIUM", "SMALL"})
        if (cases.empty()) consider(batch_.kernel.header().sizes_of(dataset));
    }
    // A GPU's executor takes a second to start, so it gets one case: sizes that are primes show
    // most.
    if (!wrong && examinations_.front().device().runs_cuda() && !variant_.built_per_case())
      cases.clear();
    consider(batch_.trial);
    if (cases.empty())
      explanation_.not_tried.emplace_back(
          "The sanitizers need a small case, and this program has its sizes baked in.");
    else if (cases.front()->is_on_cpu())
      run_sanitizers(cases, explanation_);
    else
      run_gpu_sanitizers(*cases.front(), explanation_);
  }

  void add_verdict() {
    if (!explanation_.result.outcome.is_fault()) return;
    Finding verdict = finding_of_verdict(explanation_.result);
    if (!explanation_.findings.empty())
      verdict.advice = "Mend the fault above first, which may be the cause.";
    explanation_.findings.push_back(verdict);
  }

  Inquiry& inquiry_;
  const Batch& batch_;
  const Variant& variant_;
  Team team_;
  std::list<Examination> examinations_;
  Explanation explanation_;
};

}  // namespace

Answers explain(const Request& given, Questions questions) {
  Request request = given;
  // With any flag the classic kernel is built on demand, and can then be built in other ways too.
  if (!request.variants.empty()) request.compilers.cflags += " -g1";
  Inquiry inquiry{request, questions, Devices(request.device), {}};
  inquiry.plan = make_plan(request, inquiry.devices);

  std::vector<Explainer> explainers;
  for (const Batch& batch : inquiry.plan.batches)
    for (const Variant& variant : batch.variants) {
      if (!is_featured(variant, request) && variant.origin != Origin::given) continue;
      const Variant& built = built_for(batch, variant, 0);
      for (const Team team : built.usable()
                                 ? teams_on(inquiry.devices.of(built.manifest).device, request)
                                 : std::vector{Team()})
        explainers.emplace_back(inquiry, batch, variant, team);
    }
  Progress progress(explainers.size());
  std::vector<Explanation> explanations;
  for (Explainer& explainer : explainers) {
    progress.begin_step("examining");
    explanations.push_back(explainer.run());
  }
  Machine machine = describe_machine();
  machine.devices = inquiry.devices.accelerators();
  return {machine, explanations};
}

}  // namespace polybench
