#include "harness/burn/lanes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/plan/variant_choice.hpp"
#include "harness/results/columns.hpp"
#include "harness/support/host.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

/// A card is the same under CUDA and under OpenCL.
bool is_same_hardware(const Device& a, const Device& b) {
  if (a.is_host() || b.is_host()) return a.is_host() == b.is_host();
  if (a.details.contains("pci") && b.details.contains("pci"))
    return a.details.at("pci") == b.details.at("pci");
  return a.name == b.name && a.details == b.details;
}

}  // namespace

Lanes::Lanes(const Request& request, Devices& devices)
    : request_(request),
      devices_(devices),
      plan_(make_plan(request, devices)),
      launcher_(request, devices) {
  require_room();
  for (const Batch& batch : plan_.batches)
    for (const Variant& variant : batch.variants) {
      if (!is_featured(variant, request)) continue;
      if (!variant.why_failed.empty())
        throw UsageError(printable(variant.name + ": " + variant.why_failed));
      const bool is_fit = variant.usable() && !variant.built_per_case() &&
                          !devices.of(variant.manifest.backend).device.has_ranks();
      if (is_fit)
        for (const Devices::Found& found : devices.all_of(variant.manifest.backend))
          add(batch, variant, found);
      else if (request.names_variants())
        warn(printable(fmt::format(
            "leaving out {} of {}: {}", variant.name, batch.kernel.name(),
            variant.usable() ? "classic programs and ranks are not burnt" : variant.why_skipped)));
    }

  // The thread that feeds a device needs a CPU of its own.
  const int threads = !request.threads.empty()
                          ? request.threads.front()
                          : std::max(1, usable_cpus() + 1 - static_cast<int>(lanes_.size()));
  for (Lane& lane : lanes_)
    for (Load& load : lane.loads)
      if (int& own = load.job.tasks.front().threads; own == 0) own = threads;
}

/// All cases are in memory at once: inputs, and references in double.
void Lanes::require_room() const {
  double bytes = 0;
  for (const Batch& batch : plan_.batches)
    for (const Array& array : batch.cases.front().problem.arrays)
      bytes += (array.has_input() ? array.bytes() : 0) + (array.is_output() ? 8 * array.size() : 0);
  if (plan_.batches.size() > 1 && bytes > available_memory_bytes() / 2)
    throw UsageError(fmt::format(
        "these cases need {} at once, over half of the free memory: burn fewer or smaller ones",
        bytes_text(bytes)));
}

void Lanes::add(const Batch& batch, const Variant& variant, const Devices::Found& found) {
  auto lane = std::ranges::find_if(
      lanes_, [&](const Lane& other) { return is_same_hardware(other.device, found.device); });
  Job job = launcher_.job(batch.kernel, variant, {});
  job.device = found.number;
  // Unasked, OpenCL is for the devices that nothing else keeps busy.
  const bool is_taken = lane == lanes_.end()
                            ? found.device.is_cpu() && request_.device.empty()
                            : lane->loads.front().job.backend_module != job.backend_module;
  if (is_taken && !request_.names_variants()) return;

  References& references =
      references_.try_emplace(&batch, batch, request_.seed, launcher_, devices_).first->second;
  references.provide_for(variant);
  const PreparedCase& prepared = references.cases().front();
  Task& task = job.tasks.emplace_back(
      launcher_.task(Goal::soak, variant, prepared.stored, prepared.problem));
  task.threads = found.device.threaded ? 0 : 1;

  if (lane == lanes_.end()) lane = lanes_.insert(lane, {found.device});
  const Case& subject = batch.cases.front();
  lane->loads.push_back(
      {join({batch.kernel.name(), name_of(batch.type),
             subject.dataset.empty() ? sizes_text(subject.sizes) : subject.dataset, variant.name}),
       prepared.problem.operations, job});
}

}  // namespace polybench
