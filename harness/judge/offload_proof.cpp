#include "harness/judge/offload_proof.hpp"

#include "harness/catalog/probe_builder.hpp"
#include "harness/probes/probe.h"
#include "harness/support/text.hpp"

namespace polybench {

std::optional<Outcome> why_not_offloaded(Judge& judge, Subject subject) {
  const Manifest& manifest = subject.variant->manifest;
  if (!manifest.offloads_to_gpu() || !manifest.keeps_host_arrays) return std::nullopt;
  const std::string no_proof =
      "only CUPTI, of the CUDA toolkit, can show that it runs on the GPU: ";
  try {
    subject.observers = {{"LD_PRELOAD=" + built_probe("harness/probes/timeline.cu").string()}};
  } catch (const Unavailable& obstacle) {
    return Outcome::of(Status::skipped, no_proof + obstacle.what());
  }
  subject.save_folder.clear();
  subject.after_run = {};
  Outcome outcome = judge.observe(subject);
  const std::string seen = outcome.printed;
  outcome.printed = seen.substr(0, std::min<std::size_t>(seen.find(PROBE_MARK), 4096));
  if (outcome.status != Status::ok) return outcome;
  if (has_part(seen, {PROBE_MARK "work kernel "})) return std::nullopt;
  if (has_part(seen, {PROBE_MARK "refused "}))
    return Outcome::of(Status::skipped, no_proof + "it refuses to trace this one");
  return Outcome::of(Status::failed,
                     "it launched nothing on the GPU, so it ran on the host: look at its if and "
                     "device clauses, and at whether its function reaches an offloaded region");
}

void note_offload(const Manifest& manifest, Outcome& outcome) {
  if (!manifest.offload) return;
  const auto& [model, why_on_host, copies_on_host] = *manifest.offload;
  outcome.notes[offload_note] = model;
  if (outcome.status == Status::wrong && (copies_on_host || manifest.keeps_host_arrays))
    outcome.reason +=
        ". If its loops are right, look at its data clauses: they must copy every input to the GPU "
        "and every output back, each with its right extent, and release all arrays at the end";
  if (why_on_host.empty()) return;
  outcome.notes[on_host_note] =
      why_on_host + (copies_on_host ? ". A data clause with a wrong direction or extent shows "
                                      "here, but a missing one does not"
                                    : ". Its data clauses have no effect here");
}

}  // namespace polybench
