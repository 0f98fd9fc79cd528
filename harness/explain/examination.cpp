#include "harness/explain/examination.hpp"

#include "harness/catalog/probe_builder.hpp"
#include "harness/probes/probe.h"
#include "harness/run/description.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

Batch with_one_case(Batch batch, const Variant& variant, const Sizes& sizes) {
  const auto planned = std::ranges::find(batch.cases, sizes, &Case::sizes);
  batch.cases = {planned != batch.cases.end()
                     ? *planned
                     : Case{sizes, "", batch.kernel.define(batch.type, sizes)}};
  batch.variants = {variant};
  return batch;
}

}  // namespace

Examination::Examination(const Batch& batch, const Variant& variant, const Sizes& sizes, Team team,
                         KnobSettings knobs, Request request, Devices& devices)
    : batch_(with_one_case(batch, variant, sizes)),
      variant_(variant),
      team_(team),
      knobs_(std::move(knobs)),
      request_(std::move(request)),
      devices_(devices),
      judge_(batch_, request_, devices) {
  if (variant.built_per_case() || (!variant.built_on_demand && is_on_cpu()))
    variant_ = build("", Compiler::users);
}

Variant Examination::build(const std::string& flags, Compiler compiler) const {
  const auto adapt = [&](Variant& variant, Compilers& compilers) {
    compilers.cflags += " " + flags;
    compilers.cxxflags += " " + flags;
    if (compiler == Compiler::users) return;
    compilers.cc = "gcc";
    compilers.cxx = "g++";
    variant.toolchain.reset();
  };
  if (const auto found = batch_.copies.find(variant_.name); found != batch_.copies.end()) {
    ClassicCopy copy = found->second;
    adapt(copy.source().variant, copy.source().compilers);
    return copy.build(batch_.cases.front().sizes);
  }
  Variant variant = batch_.variants.front();
  Compilers compilers = request_.confined_compilers();
  adapt(variant, compilers);
  variant.built_on_demand = true;
  build_module(variant, job_for(variant, batch_.kernel.folder(), compilers));
  return variant;
}

Subject Examination::subject_of(const Variant& variant, const KnobSettings& knobs) const {
  const Devices::Found found = devices_.of(variant.manifest);
  return make_subject(batch_, variant, 0, found, found.device.threaded ? team_ : Team{1}, knobs,
                      request_);
}

Result Examination::check() {
  request_.check_only = true;
  if (!variant_.usable())
    return describe(batch_, {&variant_}, request_, outcome_of_unusable(variant_));
  const Subject subject = subject_of(variant_, knobs_);
  return describe(batch_, subject, request_, judge_.measure(subject));
}

std::vector<Result> Examination::time_beside(const std::vector<std::string>& peers) {
  if (!variant_.usable()) return {check()};
  request_.check_only = false;
  if (is_on_cpu())
    request_.method.counters = {"PAPI_TOT_INS",          "PAPI_TOT_CYC", "PAPI_L1_DCM",
                                "PAPI_LST_INS",          "PAPI_L2_DCM",  "PAPI_L2_DCA",
                                "PAPI_BR_MSP",           "PAPI_BR_INS",  "perf::CACHE-MISSES",
                                "perf::CACHE-REFERENCES"};
  const std::vector<Variant> built_in = batch_.kernel.variants();
  std::vector<Subject> subjects = {subject_of(variant_, knobs_)};
  for (const Variant& peer : built_in)
    if (std::ranges::count(peers, peer.name) > 0 && peer.name != variant_.name && peer.usable() &&
        devices_.of(peer.manifest).why_missing.empty())
      subjects.push_back(subject_of(peer, {}));

  std::vector<Result> results(subjects.size());
  judge_.measure(subjects, [&](const Subject& subject, const Outcome& outcome) {
    results[&subject - subjects.data()] = describe(batch_, subject, request_, outcome);
  });
  request_.method.counters.clear();
  return results;
}

Outcome Examination::observe(const Variant& build, const Probing& probing,
                             const Judge::FurtherRuns& further_runs) {
  Subject subject = subject_of(build, knobs_);
  if (probing.threads > 0 && subject.found.device.threaded) subject.team.threads = probing.threads;
  subject.observers = {probing.settings, probing.tool};
  subject.observers.settings.push_back("LD_PRELOAD=" + join(probing.preloaded, ":"));
  const Method usual = request_.method;
  request_.method.guard_zones &= probing.guard_zones;
  Outcome outcome = judge_.observe(subject, further_runs);
  request_.method = usual;
  return outcome;
}

std::vector<ProfiledLaunch> Examination::profile(const NcuSession& ncu,
                                                 const std::vector<std::string>& options) {
  return profile_launches(judge_, subject_of(variant_, knobs_), ncu, options);
}

std::string probe_library(const std::string& file) { return built_probe("harness/probes/" + file); }

std::vector<std::string> probe_lines(const std::string& printed) {
  constexpr std::string_view mark = PROBE_MARK;
  std::vector<std::string> lines;
  for (const std::string& line : split(printed, '\n'))
    if (const std::size_t at = line.find(mark); at != std::string::npos)
      lines.push_back(line.substr(at + mark.size()));
  return lines;
}

std::string rest_of(std::istream& words) {
  std::string rest;
  std::getline(words >> std::ws, rest);
  return rest;
}

}  // namespace polybench
