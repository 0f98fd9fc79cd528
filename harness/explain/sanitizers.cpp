#include "harness/explain/sanitizers.hpp"

#include <fmt/format.h>
#include <sys/personality.h>

#include "harness/explain/sanitizer_report.hpp"
#include "harness/support/files.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

struct Sanitizer {
  const char *name, *what_it_finds, *flags, *runtime, *variable, *options;
  bool is_for_threads;
};

// Classic programs index across the rows of an array, and tuned ones load vectors from any address.
constexpr Sanitizer address_sanitizer = {
    "AddressSanitizer and UBSan",
    "no bad access and no undefined behaviour",
    "-fsanitize=address,undefined -fno-sanitize=alignment,bounds,object-size,vptr,vla-bound",
    "libasan.so",
    "ASAN_OPTIONS",
    "detect_leaks=0:allocator_may_return_null=1:redzone=256",
    false};
constexpr Sanitizer thread_sanitizer = {
    "ThreadSanitizer",
    "no data race",
    "-fsanitize=thread",
    "libtsan.so",
    "TSAN_OPTIONS",
    "exitcode=0:atexit_sleep_ms=0:report_signal_unsafe=0:history_size=5",
    true};

bool starts_threads(const Variant& variant) {
  return has_part(read_file(variant.module),
                  {"GOMP_parallel", "__kmpc_fork", "pthread_create", "_M_start_thread"});
}

/// Whose order harness/probes/openmp_order.cpp or ThreadSanitizer itself does not follow.
bool has_unknown_synchronisation(const Variant& build) {
  const std::string module = read_file(build.module);
  return build.warnings.find("atomic_thread_fence") != std::string::npos ||
         has_part(module, {"GOMP_taskloop", "GOMP_doacross", "GOMP_target", "GOMP_teams",
                           "GOMP_cancel", "GOMP_parallel_reductions", "GOMP_taskgroup_reduction",
                           "GOMP_workshare_task_reduction", "__tsan_atomic_thread_fence"});
}

std::string runtime_of(const Sanitizer& sanitizer) {
  const std::string file =
      trimmed(run_to_end({"gcc", std::string("-print-file-name=") + sanitizer.runtime}).output);
  return file.starts_with('/') ? file : "";
}

Examination::Probing probing_for(const Sanitizer& sanitizer, const std::string& runtime) {
  Examination::Probing probing{
      {runtime, probe_library("array_list.cpp")},
      {fmt::format("{}={}:{}", sanitizer.variable, sanitizer_options, sanitizer.options),
       fmt::format("UBSAN_OPTIONS={}", sanitizer_options), "OMP_WAIT_POLICY=passive"}};
  // With three, one thread has two neighbours and few sizes divide evenly.
  probing.threads = 3;
  probing.guard_zones = false;
  if (sanitizer.is_for_threads) probing.preloaded.push_back(probe_library("openmp_order.cpp"));
  return probing;
}

/// Says why it has stopped short, if it has.
std::string run_sanitizer(const Sanitizer& sanitizer, std::span<Examination* const> cases,
                          std::span<const Variant> builds, Explanation& explanation) {
  const std::string runtime = runtime_of(sanitizer);
  if (runtime.empty()) return fmt::format("GCC with its {} is not installed", sanitizer.runtime);
  std::vector<std::string> clean_cases;
  for (std::size_t number = 0; number < cases.size(); number++) {
    Examination& examination = *cases[number];
    const Variant& build = builds[number];
    if (!build.usable()) return "GCC cannot compile the file for that";
    if (sanitizer.is_for_threads && has_unknown_synchronisation(build))
      return "the file uses fences, flush, taskloop, doacross loops, cancel, task reductions or "
             "target regions, whose order it cannot follow";
    const Outcome outcome = examination.observe(build, probing_for(sanitizer, runtime));
    const std::string sizes = sizes_text(examination.batch().cases.front().sizes);
    const std::vector<Finding> findings =
        findings_in_reports(outcome.printed, build, examination.problem());
    for (const Finding& finding : findings)
      explanation.findings.emplace_back(finding).evidence += " The sizes were " + sizes + ".";
    if (!findings.empty()) return "";
    // The judge's verdict has the crash already.
    if (outcome.status == Status::failed && explanation.result.outcome.status == Status::failed)
      return "";
    if (outcome.status == Status::failed || outcome.status == Status::skipped)
      return "the run did not get to its end (" + outcome.reason + ")";
    clean_cases.push_back(sizes);
  }
  explanation.passed.push_back(fmt::format("{} saw {} at {}.", sanitizer.name,
                                           sanitizer.what_it_finds, join(clean_cases, " and at ")));
  return "";
}

}  // namespace

void run_sanitizers(std::span<Examination* const> cases, Explanation& explanation) {
  std::vector sanitizers = {address_sanitizer};
  if (starts_threads(cases.front()->variant())) sanitizers.push_back(thread_sanitizer);
  std::vector<Variant> builds(sanitizers.size() * cases.size());
  in_parallel(builds.size(), [&](std::size_t number) {
    const std::size_t sanitizer = number % sanitizers.size(), its_case = number / sanitizers.size();
    builds[sanitizer * cases.size() + its_case] = cases[its_case]->build(
        fmt::format("-O1 {}", sanitizers[sanitizer].flags), Examination::Compiler::gcc);
  });

  // The runtimes before GCC 13.3 cannot start where Linux places libraries with 32 random bits.
  const int usual = personality(0xffffffff);
  personality(usual | ADDR_NO_RANDOMIZE);
  for (std::span<const Variant> left = builds; const Sanitizer& sanitizer : sanitizers) {
    if (const std::string why = run_sanitizer(sanitizer, cases, left, explanation); !why.empty())
      explanation.not_tried.push_back(fmt::format("{}: {}.", sanitizer.name, why));
    left = left.subspan(cases.size());
  }
  personality(usual);
}

}  // namespace polybench
