#include "harness/plan/compilation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "harness/catalog/offload.hpp"
#include "harness/catalog/python_variant.hpp"
#include "harness/classic/original.hpp"
#include "harness/results/columns.hpp"
#include "harness/run/progress.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

struct CompilerRun {
  std::string variant;
  std::function<void()> run;
};

void run_compilers(const std::vector<CompilerRun>& runs) {
  Progress progress(runs.size());
  std::mutex of_progress;
  in_parallel(runs.size(), [&](std::size_t number) {
    {
      const std::lock_guard lock(of_progress);
      progress.begin_step("compiling " + runs[number].variant);
    }
    runs[number].run();
  });
}

std::vector<std::string> unknown_names(const ClassicCopy& copy) {
  std::vector<std::string> names;
  for (const auto& [name, value] : copy.baked())
    if (value == unknown_size) names.push_back(name);
  return names;
}

std::string why_unfit(const ClassicCopy& copy, const Batch& batch) {
  const auto fits = [&](const Case& planned) { return copy.fits(planned.sizes); };
  const bool is_awkward = batch.cases.size() > 1;
  if (std::ranges::all_of(batch.cases, fits) && (!is_awkward || copy.baked().empty())) return "";
  if (const std::vector<std::string> names = unknown_names(copy); !names.empty())
    return fmt::format("its sizes are baked in: give those of {} with --size", join(names));
  if (!copy.baked().empty())
    return "its sizes are baked in: it runs only at --size " +
           replaced(sizes_text(copy.baked()), " ", ",");
  std::vector<std::string> ties;
  for (const auto& [one, other] : copy.ties())
    ties.push_back(fmt::format("{} equals {}", one, other));
  return fmt::format("the shapes of its arrays fit only where {}: give such sizes with --size",
                     join(ties, " and "));
}

/// The nearest case to `sizes` that the copy fits.
Sizes fitted(Sizes sizes, const ClassicCopy& copy) {
  const auto value_of = [&](const std::string& name) -> Index& {
    return std::ranges::find(sizes, name, &Sizes::value_type::first)->second;
  };
  for (std::size_t round = 0; round < sizes.size(); round++)
    for (const auto& [one, other] : copy.ties())
      value_of(one) = value_of(other) = std::min(value_of(one), value_of(other));
  for (const auto& [name, value] : copy.baked())
    value_of(name) = value;
  return sizes;
}

}  // namespace

Compilation::Key Compilation::key_of(const Batch& batch, const std::string& variant) {
  return {batch.kernel.name(), batch.type, batch.asked_dataset, variant};
}

ClassicSource Compilation::source_of(const Batch& batch, const Variant& variant) const {
  ClassicSource source{variant,    batch.kernel.folder(),         {},
                       batch.type, request_.confined_compilers(), batch.asked_dataset};
  if (const Original* original = batch.kernel.original()) {
    source.header_folders = {absolute(original->source).parent_path()};
    source.is_sequential = variant.name == classic_variant;
  }
  return source;
}

void Compilation::examine(const std::vector<Batch>& batches) {
  std::vector<CompilerRun> runs;
  for (const Batch& batch : batches) {
    const Kernel& kernel = batch.kernel;
    const auto add_program = [&](const std::string& name, const ClassicSource& source) {
      const auto [place, is_first] = programs_.try_emplace(key_of(batch, name));
      if (is_first)
        runs.push_back({source.variant.name, [&, source, &program = place->second] {
                          examine(program, batch, source, batches);
                        }});
    };
    if (kernel.original()) {
      ClassicSource source = source_of(batch, kernel.reference());
      source.compilers = source.compilers.for_references();
      add_program("", source);
    }

    const auto [entry, is_new] = variants_of_kernel_.try_emplace(kernel.name());
    if (is_new) entry->second = choice_.variants(kernel);
    for (Variant& variant : entry->second) {
      if (!variant.built_on_demand || !variant.usable()) continue;
      if (!kernel.is_built())
        variant.why_skipped = "not built: run make";
      else if (variant.built_per_case())
        add_program(variant.name, source_of(batch, variant));
      else if (is_new && variant.is_script())
        runs.push_back({variant.name, [&] { describe_python(variant, kernel, request_.entry); }});
      else if (is_new)
        runs.push_back({variant.name, [&] {
                          const auto job = [&] {
                            return job_for(variant, kernel.folder(), request_.confined_compilers());
                          };
                          variant.offload_model = offload_model_of(job());
                          build_module(variant, job());
                        }});
    }
  }
  run_compilers(runs);
}

void Compilation::examine(Program& program, const Batch& batch, const ClassicSource& source,
                          const std::vector<Batch>& batches) const {
  const auto datasets = batch.kernel.header().datasets;
  ClassicCopy::Wishes wishes{request_.entry,
                             {datasets.begin(), datasets.end()},
                             !request_.types.empty() || batch.kernel.original()};
  if (source.variant.origin != Origin::given) wishes.entry = "";
  for (const Batch& other : batches)
    if (other.kernel.name() == batch.kernel.name() && other.cases.size() == 1)
      wishes.likely.push_back(other.cases.front().sizes);

  try {
    program.copy.emplace(batch.kernel, source.transformed(), wishes);
  } catch (const Refusal& refusal) {
    program.why_failed = refusal.what();
    return;
  } catch (const Unavailable& obstacle) {
    program.why_skipped = obstacle.what();
    return;
  }
  const ClassicCopy& copy = *program.copy;
  program.manifest = copy.manifest();
  if (copy.type() != batch.type) return;
  const bool is_awkward = batch.cases.size() > 1;
  if (const auto names = unknown_names(copy); !names.empty() && !is_awkward)
    warn(printable(fmt::format("{} never uses {}: it is right only at the sizes it was made for",
                               source.variant.name, join(names, " or "))));
  const bool is_fit = why_unfit(copy, batch).empty();
  if (!copy.offloads() && (!is_awkward || !is_fit)) return;

  if (is_awkward && is_fit && copy.takes_run_time_sizes())
    if (Variant built = copy.build(std::nullopt); built.usable()) {
      program.manifest = built.manifest;
      program.for_any_sizes = std::move(built);
      return;
    }
  // One failure, before a build for each size repeats it.
  const Sizes& sizes = batch.cases.back().sizes;
  const Variant built =
      copy.build(is_fit || !unknown_names(copy).empty() ? sizes : fitted(sizes, copy));
  program.why_failed = built.why_failed;
  if (built.usable()) program.manifest = built.manifest;
}

const Compilation::Program* Compilation::program_of(const Batch& batch,
                                                    const std::string& variant) const {
  const auto found = programs_.find(key_of(batch, variant));
  return found == programs_.end() ? nullptr : &found->second;
}

Compilation::OtherType Compilation::other_type(const Batch& batch) const {
  OtherType other{batch.type};
  for (const Variant& variant : variants_of_kernel_.at(batch.kernel.name())) {
    const Program* program = program_of(batch, variant.name);
    if (program && program->copy && program->copy->type() != batch.type &&
        batch.kernel.has_type(program->copy->type())) {
      other.type = program->copy->type();
      other.names.push_back(variant.name);
    } else if (variant.origin == Origin::given || variant.toolchain) {
      other.is_for_all = false;
    }
  }
  return other;
}

std::vector<Sizes> Compilation::baked_cases(const Batch& batch) const {
  std::vector<Sizes> cases;
  for (const Variant& variant : variants_of_kernel_.at(batch.kernel.name())) {
    const Program* program = program_of(batch, variant.name);
    if (!program || !program->copy) continue;
    const ClassicCopy& copy = *program->copy;
    if (copy.type() != batch.type || why_unfit(copy, batch).empty() || !unknown_names(copy).empty())
      continue;
    const ClassicHeader header = batch.kernel.header();
    Sizes sizes = header.sizes_of("LARGE");
    for (const Sizes& dataset : header.datasets)
      if (!copy.baked().empty() && !copy.fits(sizes) && copy.fits(dataset)) sizes = dataset;
    cases.push_back(fitted(sizes, copy));
  }
  return cases;
}

std::vector<Variant> Compilation::variants(const Batch& batch) const {
  std::vector<Variant> variants = variants_of_kernel_.at(batch.kernel.name());
  for (Variant& variant : variants)
    if (const Program* program = program_of(batch, variant.name)) {
      const std::optional<ClassicCopy>& copy = program->copy;
      variant.manifest = program->manifest;
      variant.compiled_with = "";
      variant.why_failed = program->why_failed;
      variant.why_skipped = copy && copy->type() == batch.type && variant.why_failed.empty()
                                ? why_unfit(*copy, batch)
                                : program->why_skipped;
    }
  return variants;
}

void Compilation::build_cases(std::vector<Batch>& batches, bool with_trial) const {
  std::vector<CompilerRun> runs;
  // The batches of a sweep share their trial case.
  std::map<std::pair<const Program*, Sizes>, std::vector<Variant*>> takers;
  const auto provide = [&](const Program& program, const std::string& name, const Sizes& sizes,
                           Variant& built) {
    if (program.for_any_sizes) {
      built = *program.for_any_sizes;
      return;
    }
    std::vector<Variant*>& places = takers[{&program, sizes}];
    if (places.empty())
      runs.push_back({name, [&program, sizes, &places] {
                        const Variant module = program.copy.value().build(sizes);
                        for (Variant* place : places)
                          *place = module;
                      }});
    places.push_back(&built);
  };

  for (Batch& batch : batches) {
    if (const Program* reference = program_of(batch, "")) {
      if (!reference->copy || reference->copy->type() != batch.type)
        throw UsageError(printable(fmt::format(
            "{} cannot be the original: {}", batch.kernel.name(),
            reference->copy ? fmt::format("it is not written for {}", name_of(batch.type))
                            : reference->why_failed)));
      provide(*reference, batch.kernel.name(), batch.trial, batch.reference_builds[batch.trial]);
      for (const Case& planned : batch.cases)
        provide(*reference, batch.kernel.name(), planned.sizes,
                batch.reference_builds[planned.sizes]);
    }
    for (const Variant& variant : batch.variants) {
      const Program* program = program_of(batch, variant.name);
      if (!program || !variant.usable()) continue;
      batch.copies.emplace(variant.name, program->copy.value());
      for (const Case& planned : batch.cases)
        provide(*program, variant.name, planned.sizes, batch.builds[{variant.name, planned.sizes}]);
      if (with_trial && program->copy.value().baked().empty() &&
          program->copy.value().fits(batch.trial))
        provide(*program, variant.name, batch.trial, batch.builds[{variant.name, batch.trial}]);
    }
  }
  run_compilers(runs);
}

}  // namespace polybench
