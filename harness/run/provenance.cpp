#include "harness/run/provenance.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <set>

#include "harness/protocol/messages.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

std::string threading_environment() {
  std::set<std::string> settings;
  for (char** entry = environ; *entry; entry++)
    for (const char* prefix : {"OMP_", "GOMP_", "KMP_", "OPENBLAS_", "MKL_", "STARPU_"})
      // The number of threads is part of the setup by itself.
      if (const std::string setting = *entry;
          setting.starts_with(prefix) && !setting.starts_with("OMP_NUM_THREADS="))
        settings.insert(setting);
  return join({settings.begin(), settings.end()});
}

}  // namespace

bool was_ended_from_outside(const Outcome& outcome) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    if (outcome.reason.ends_with(strsignal(number))) return true;
  return outcome.reason.starts_with("killed");
}

Provenance::Provenance(const Request& request)
    : request_(request), environment_(threading_environment()), method_(encode(request.method)) {}

const std::string& Provenance::digest_of(const std::filesystem::path& file) {
  std::string& digest = digests_[file];
  if (digest.empty()) digest = digest_text(read_file(file));
  return digest;
}

std::string Provenance::setup_of(const Batch& batch, const Subject& subject) {
  const Variant& variant = *subject.variant;
  const Team team = subject.team;
  std::string facts =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", variant.name,
                  name_of(batch.type), sizes_text(batch.cases[subject.case_number].sizes),
                  request_.seed, team.threads, subject.found.device.name, method_,
                  request_.check_only, request_.in_process, is_confined(variant, request_),
                  request_.save_folder, join(request_.references), environment_);
  facts += knobs_text(subject.tuned) + request_.compilers.limits.hiding.names();
  if (team.ranks > 0) facts += fmt::format("\n{}\n{}", team.ranks, request_.launcher);
  for (const std::filesystem::path& code :
       {variant.module, batch.kernel.problem_module(),
        batch.kernel.original() ? batch.reference_builds.at(batch.trial).module
                                : batch.references.back().module,
        Folders::of_this_program().backend_module(variant.manifest.backend),
        Folders::of_this_program().program()})
    facts += digest_of(code);
  return digest_text(facts);
}

std::string Provenance::of(const Batch& batch, const Subject& subject, const Outcome& outcome) {
  std::string choices;
  for (const auto& knob : subject.knobs)
    if (outcome.status != Status::ok || outcome.knobs.contains(knob.first))
      choices += knobs_text({knob}) + " ";
  if (outcome.status == Status::failed) choices += std::to_string(request_.timeout_seconds);
  return setup_of(batch, subject) + "-" + digest_text(choices).substr(0, 8);
}

bool Provenance::still_holds(const Result& earlier, const Batch& batch, const Subject& subject) {
  return earlier.provenance == of(batch, subject, earlier.outcome) &&
         earlier.outcome.status != Status::skipped && !was_ended_from_outside(earlier.outcome);
}

std::string Provenance::setup_in(const Result& result) {
  return result.provenance.substr(0, result.provenance.find('-'));
}

}  // namespace polybench
