#include "harness/judge/executor_handle.hpp"

#include <algorithm>

#include "harness/judge/module_executor.hpp"
#include "harness/judge/rank_executor.hpp"
#include "harness/support/text.hpp"

namespace polybench {

std::unique_ptr<ExecutorHandle> ExecutorHandle::start(const Setup& setup) {
  if (setup.subject.team.ranks > 0) return std::make_unique<RankExecutor>(setup);
  return std::make_unique<ModuleExecutor>(setup);
}

Opening ExecutorHandle::opening() const {
  const Subject& subject = setup_.subject;
  const Manifest& manifest = subject.variant->manifest;
  const Folders& folders = Folders::of_this_program();
  return {.backend_module = folders.backend_module(manifest.backend),
          .device = subject.found.number,
          .threads = subject.team.threads,
          .ranks = subject.team.ranks,
          .is_own_process = !setup_.request.in_process,
          .host_module = manifest.keeps_host_arrays ? std::optional(folders.backend_module("seq"))
                                                    : std::nullopt,
          .observers = subject.observers,
          .interpreter = subject.variant->interpreter};
}

ElementType ExecutorHandle::run_type() const {
  return setup_.is_reference ? setup_.kernel.reference_type(setup_.type) : setup_.type;
}

void ExecutorHandle::set_terms(const Problem& problem) {
  constexpr double slowest_bytes_a_second = 2e7, spare_bytes = 4e9, most_processes = 32;
  const Request& request = setup_.request;
  const bool is_script = setup_.subject.variant->is_script();
  Connection::Terms& terms = connection().terms;
  // Room for a library's first load, and for code far slower than the classic nest. A debugger's
  // user takes longer still.
  terms.run_seconds = request.in_process ? 0 : 30 + 30 * problem.classic_seconds();
  // Nothing tells how long an original takes until it has run.
  if (setup_.is_reference && setup_.kernel.original()) terms.run_seconds *= 100;
  if (request.timeout_seconds > 0 && !setup_.is_reference)
    terms.run_seconds = request.timeout_seconds;
  // Such a tool stops at every launch.
  if (!setup_.subject.observers.tool.empty()) terms.run_seconds *= 20;
  terms.step_seconds =
      terms.run_seconds + patience_seconds() + problem.bytes_where() / slowest_bytes_a_second;
  if (is_confined(*setup_.subject.variant, request))
    terms.limits = {most_processes, 1024.0 + 4 * setup_.subject.team.threads,
                    (is_script ? 2 : 1) * spare_bytes + 4 * problem.bytes_where()};
}

void ExecutorHandle::open(const Problem& largest) {
  set_terms(largest);
  connection().open();
}

void ExecutorHandle::load() {
  const Variant& variant = *setup_.subject.variant;
  if (!setup_.subject.is_trusted) own_libraries_ = connection().libraries();
  const bool has_lines = variant.built_on_demand && !setup_.request.in_process;
  connection().ask("load", encode(Loading{variant.module, variant.manifest.classic, has_lines,
                                          variant.manifest.offloads_to_gpu()}));
}

void ExecutorHandle::prepare(const CaseInputs& inputs, const InputSet& like,
                             const KnobSettings& knobs, const Method& method) {
  set_terms(*inputs.problem);
  Preparation preparation{
      setup_.kernel.problem_module(), run_type(), inputs.sizes, like.scalars(), knobs, method,
      connection().terms.run_seconds};
  if (setup_.subject.team.ranks > 0) preparation.seed = like.seed();
  if (const Original* original = setup_.kernel.original()) preparation.original = *original;
  if (setup_.subject.needs_managed_memory()) preparation.method.memory = MemoryMode::managed;
  connection().ask("prepare", encode(preparation));
}

Inspection ExecutorHandle::inspect() {
  auto inspection = connection().ask_for<Inspection>("inspect");
  // Only the judge writes these.
  for (const char* note :
       {libraries_note, unguarded_note, corrected_note, declined_note, offload_note, on_host_note})
    inspection.notes.erase(note);
  if (const std::string& entry = setup_.subject.variant->entry; !entry.empty())
    inspection.notes["entry"] = entry;
  // A framework brings dozens, and a script names the frameworks.
  if (setup_.subject.is_trusted || setup_.subject.variant->is_script()) return inspection;
  std::vector<std::string> added;
  std::ranges::set_difference(connection().libraries(), own_libraries_, std::back_inserter(added));
  if (!added.empty()) inspection.notes[libraries_note] = join(added);
  return inspection;
}

std::string why_unguarded(const Subject& subject, const Request& request) {
  if (subject.team.ranks > 0)
    return "ranks draw their own inputs, check and time themselves, and are not confined";
  if (request.in_process) return "--in-process let it share the judge's memory and clock";
  if (subject.variant->origin != Origin::given || is_confined(*subject.variant, request)) return "";
  return "it was not confined: " +
         (request.uses_sandbox ? why_no_sandbox() : "--no-sandbox was given");
}

}  // namespace polybench
