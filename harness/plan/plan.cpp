#include "harness/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <ranges>
#include <set>

#include "harness/classic/original_study.hpp"
#include "harness/plan/awkward_sizes.hpp"
#include "harness/plan/compilation.hpp"
#include "harness/plan/file_search.hpp"
#include "harness/plan/memory.hpp"
#include "harness/plan/settings.hpp"
#include "harness/plan/shards.hpp"
#include "harness/plan/subject.hpp"
#include "harness/plan/variant_choice.hpp"
#include "harness/ranks/rank_launcher.hpp"
#include "harness/results/columns.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

// Past this estimate the classic kernel is neither measured unasked nor used as the reference.
constexpr double longest_classic_seconds = 30;

template <class T> void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

std::vector<std::string> chosen_datasets(const Request& request) {
  std::vector<std::string> known(dataset_names.begin(), dataset_names.end()), chosen;
  known.emplace_back("STANDARD");
  for (const std::string& name : request.datasets) {
    const std::string dataset = match_name("dataset", name, known);
    add_once(chosen, dataset == "STANDARD" && request.original.empty() ? "LARGE" : dataset);
  }
  return chosen;
}

/// The sizes of a dataset, or of the default one for no name, and what they are called.
std::pair<Sizes, std::string> preset_of(const Kernel& kernel, const std::string& dataset) {
  const Original* original = kernel.original();
  if (!original) {
    const std::string name = dataset.empty() ? "LARGE" : dataset;
    return {kernel.header().sizes_of(name), name};
  }
  if (!dataset.empty() && original->datasets.contains(dataset))
    return {original->datasets.at(dataset), dataset};
  if (!dataset.empty())
    warn(printable(
        fmt::format("{} has no dataset {}, so it runs at its own sizes", kernel.name(), dataset)));
  for (const auto& [name, sizes] : original->datasets)
    if (!name.empty() && sizes == original->datasets.at("")) return {sizes, name};
  return {original->datasets.at(""), ""};
}

std::vector<Kernel> chosen_kernels(const Request& request) {
  if (request.original.empty()) return kernels_with_files(request);
  return {Kernel(study_original(request.original, request.entry, chosen_datasets(request),
                                request.confined_compilers()))};
}

ValuesByName chosen_sizes(const Request& request, const std::vector<Kernel>& kernels) {
  std::vector<std::string> known;
  for (const Kernel& kernel : kernels)
    for (const std::string& name : kernel.header().size_names())
      add_once(known, name);
  return parse_settings("size", request.sizes, 1,
                        [&](const std::string& name) { return match_name("size", name, known); });
}

std::vector<KnobSettings> chosen_knobs(const Request& request) {
  const ValuesByName values =
      parse_settings("knob", request.knobs, std::numeric_limits<int>::min(), lower_case);
  Sizes base;
  for (const auto& knob : values)
    base.emplace_back(knob.first, 0);
  std::vector<KnobSettings> settings;
  for (const Sizes& combination : combinations(base, values))
    settings.emplace_back(combination.begin(), combination.end());
  return settings;
}

std::vector<ElementType> chosen_types(const Request& request, const Kernel& kernel) {
  std::vector<ElementType> types;
  for (const std::string& name : request.types)
    for (const ElementType type : case_types)
      if (match_name("type", name, {"float", "double", "int"}) == name_of(type) &&
          kernel.has_type(type))
        add_once(types, type);
  if (request.types.empty() && request.wants_awkward_sizes() && !kernel.original())
    std::ranges::copy_if(case_types, std::back_inserter(types),
                         [&](ElementType type) { return kernel.has_type(type); });
  // The choice between float and double does not concern an integer kernel.
  const ElementType usual = kernel.header().default_type;
  if (types.empty() && (request.types.empty() || usual == ElementType::int32))
    types.push_back(usual);
  return types;
}

Case make_case(const Kernel& kernel, ElementType type, const Sizes& sizes, std::string dataset) {
  if (!kernel.is_built()) return {sizes, std::move(dataset), {}};
  Case planned{sizes, std::move(dataset), kernel.define(type, sizes)};
  for (const SizeRule& rule : planned.problem.size_rules)
    for (const auto& [name, value] : sizes)
      if (name == rule.name && value < rule.least)
        throw UsageError(fmt::format("size {} of {} must be at least {}, not {}", name,
                                     kernel.name(), rule.least, value));
  return planned;
}

std::vector<Batch> plan_cases(const Request& request, const std::vector<Kernel>& kernels) {
  std::vector<std::string> datasets = chosen_datasets(request);
  if (datasets.empty()) datasets.emplace_back();
  const ValuesByName given_sizes = chosen_sizes(request, kernels);
  std::vector<Batch> batches;
  for (const Kernel& kernel : kernels)
    for (const ElementType type : chosen_types(request, kernel)) {
      if (request.wants_awkward_sizes() && kernel.is_built()) {
        Batch& batch = batches.emplace_back(Batch{kernel, type, {}});
        for (const Sizes& sizes : awkward_sizes(kernel, type))
          batch.cases.push_back(make_case(kernel, type, sizes, ""));
        continue;
      }
      std::set<Sizes> planned;
      for (const std::string& dataset : datasets) {
        const auto [preset, name] = preset_of(kernel, dataset);
        for (const Sizes& sizes : combinations(preset, given_sizes))
          if (planned.insert(sizes).second)
            batches
                .emplace_back(Batch{
                    kernel, type, {make_case(kernel, type, sizes, sizes == preset ? name : "")}})
                .asked_dataset = dataset;
      }
    }
  if (batches.empty())
    throw UsageError(fmt::format("no chosen kernel has the type {}", join(request.types, " or ")));
  return batches;
}

std::string why_no_ranks(const Variant& variant, const Request& request) {
  // Or a submission could leave the sandbox by naming this back end.
  if (is_confined(variant, request) && request.ranks.empty())
    return "ranks cannot be confined, so your own files run on them only if you give --ranks";
  if (request.in_process) return "ranks are processes of their own: leave out --in-process";
  static const std::string missing = why_no_launcher(request.launcher);
  if (!missing.empty() && !request.launcher.empty()) throw UsageError(missing);
  return missing;
}

void mark_obstacles(Variant& variant, const Batch& batch, const Request& request,
                    Devices& devices) {
  if (!variant.usable()) return;
  const Case& largest = batch.cases.back();
  const auto [device, why_missing, number] = devices.of(variant.manifest);
  if (!batch.kernel.is_built())
    variant.why_skipped = "not built: run make";
  else if (variant.manifest.offloads_to_host() && !request.check_only)
    variant.why_skipped =
        variant.manifest.offload.value().why_on_host + "; polybench check tries it on the host";
  else if (!why_missing.empty())
    variant.why_skipped = why_missing;
  else if (!variant.manifest.serves(batch.type))
    variant.why_skipped = fmt::format("it is not written for {}", name_of(batch.type));
  else if (!largest.problem.why_uncheckable.empty())
    variant.why_skipped = largest.problem.why_uncheckable;
  else if (variant.is_script() && request.in_process)
    variant.why_skipped = "Python is a process of its own: leave out --in-process";
  else if (device.has_ranks())
    variant.why_skipped = why_no_ranks(variant, request);
  if (!variant.usable() || device.has_ranks()) return;
  require_host_memory(batch.kernel, batch.type, largest.sizes);
  if (!device.is_host()) require_device_memory(batch.kernel, batch.type, largest.sizes, device);
}

/// Where the user chose no type, a copy that is written for the other one runs in that.
void add_own_types(std::vector<Batch>& batches, Compilation& compilation) {
  std::vector<Batch> all;
  std::set<std::string> told;
  for (const Batch& batch : batches) {
    const auto [type, names, is_for_all] = compilation.other_type(batch);
    const auto has_it = [&, type = type](const Batch& other) {
      return other.kernel.name() == batch.kernel.name() && other.type == type;
    };
    const bool is_added =
        !names.empty() && batch.cases.size() == 1 && std::ranges::none_of(batches, has_it);
    if (!is_added || !is_for_all) all.push_back(batch);
    if (!is_added) continue;
    Batch& added = all.emplace_back(batch);
    added.type = type;
    added.cases = {
        make_case(batch.kernel, type, batch.cases.front().sizes, batch.cases.front().dataset)};
    if (told.insert(join(names)).second)
      warn(printable(fmt::format("these files are written for {1}, so they run in {1}: {0}",
                                 join(names), name_of(type))));
  }
  batches = std::move(all);
  compilation.examine(batches);
}

/// Where the user chose no sizes, a copy with its sizes baked in brings its own case.
void add_baked_cases(std::vector<Batch>& batches, const Compilation& compilation,
                     bool checks_memory) {
  std::set<std::tuple<std::string, ElementType, Sizes>> planned;
  for (const Batch& batch : batches)
    if (batch.cases.size() == 1)
      planned.emplace(batch.kernel.name(), batch.type, batch.cases.front().sizes);

  for (const Batch& batch : std::vector(batches))
    for (const Sizes& sizes : compilation.baked_cases(batch)) {
      if (!planned.emplace(batch.kernel.name(), batch.type, sizes).second) continue;
      try {
        const Case baked =
            make_case(batch.kernel, batch.type, sizes,
                      batch.kernel.original() ? "" : batch.kernel.header().dataset_of(sizes));
        if (checks_memory) require_host_memory(batch.kernel, batch.type, sizes);
        if (baked.problem.classic_seconds() <= longest_classic_seconds)
          batches.push_back({batch.kernel, batch.type, {baked}});
      } catch (const UsageError& refusal) {
        warn(refusal.what());  // one file's sizes must not stop the others
      }
    }
}

void require_one_case_a_kernel(const std::vector<Batch>& batches) {
  std::set<std::string> seen;
  for (const Batch& batch : batches)
    if (batch.cases.size() > 1 || !seen.insert(batch.kernel.name()).second)
      throw UsageError(
          "--save-arrays has room for one case of each kernel: choose one dataset, "
          "one set of sizes and one type");
}

/// Of one build, the user's own before seq's: those of a sweep repeat each other.
void show_warnings(const Batch& batch) {
  constexpr std::size_t most_bytes = 4000;
  for (const Variant& variant : batch.variants | std::views::reverse) {
    const auto built = batch.builds.find({variant.name, batch.cases.back().sizes});
    const std::string& warnings = (built == batch.builds.end() ? variant : built->second).warnings;
    if (!warnings.empty()) return warn(printable(trimmed(warnings.substr(0, most_bytes))));
  }
}

/// Fills in the batches' variants, compiled. Where `checks_memory`, a case that is too large is
/// refused before that.
Compilation complete_batches(std::vector<Batch>& batches, const Request& request,
                             const VariantChoice& choice, bool checks_memory) {
  for (const Batch& batch : batches)
    if (checks_memory && batch.kernel.is_built())
      require_host_memory(batch.kernel, batch.type, batch.cases.back().sizes);
  if (!request.save_folder.empty()) require_one_case_a_kernel(batches);

  Compilation compilation(request, choice);
  compilation.examine(batches);
  if (request.types.empty() && request.original.empty()) add_own_types(batches, compilation);
  if (!request.has_sizes() && request.save_folder.empty())
    add_baked_cases(batches, compilation, checks_memory);
  for (Batch& batch : batches) {
    batch.variants = compilation.variants(batch);
    const bool has_equal_sizes = batch.cases.size() == 1 || batch.kernel.original();
    if (batch.kernel.is_built())
      batch.trial = trial_sizes(batch.kernel, has_equal_sizes ? batch.cases.back().sizes : Sizes());
  }
  return compilation;
}

void keep_own_shard(Plan& plan, const Request& request) {
  plan.shard = describe_shards(plan.batches, request.seed, request.shards)[request.shard - 1];
  std::vector<Batch> own;
  for (const Shard::Case& planned : plan.shard->cases)
    own.push_back(std::move(plan.batches[planned.number - 1]));
  plan.batches = std::move(own);
}

}  // namespace

std::vector<Batch> outline_sweep(const Request& request) {
  const std::vector<Kernel> kernels = chosen_kernels(request);
  const VariantChoice choice(request, kernels);
  std::vector<Batch> batches = plan_cases(request, kernels);
  chosen_knobs(request);  // refused here, and not in every task
  for (const Kernel& kernel : kernels)
    if (!kernel.is_built()) throw UsageError(kernel.name() + " is not built: run make");
  complete_batches(batches, request, choice, false);
  return batches;
}

Plan make_plan(const Request& request, Devices& devices) {
  const std::vector<Kernel> kernels = chosen_kernels(request);
  const VariantChoice choice(request, kernels);
  Plan plan{plan_cases(request, kernels), chosen_knobs(request), choice.baseline()};
  // A case need not fit this machine if it is another shard's, or is spread over ranks.
  const Compilation compilation =
      complete_batches(plan.batches, request, choice, request.ranks.empty() && request.shards == 0);
  if (request.shards > 0) keep_own_shard(plan, request);

  for (Batch& batch : plan.batches) {
    const bool too_slow = batch.cases.back().problem.classic_seconds() > longest_classic_seconds;
    batch.references = choice.references(batch.kernel, too_slow);
    batch.quick_variants = quick_variants(batch.kernel);
    for (Variant& variant : batch.variants) {
      mark_obstacles(variant, batch, request, devices);
      if (too_slow && variant.usable() && variant.name == classic_variant &&
          !choice.is_named(variant.name))
        variant.why_skipped = fmt::format("it would take over {} s; name it to run it all the same",
                                          longest_classic_seconds);
    }
  }
  compilation.build_cases(plan.batches, !request.check_only);
  // A whole class's warnings would bury the results.
  if (request.shows_warnings && choice.own_file_count() <= 1 && !plan.batches.empty())
    show_warnings(plan.batches.front());
  return plan;
}

}  // namespace polybench
