#include <fmt/format.h>

#include "harness/catalog/offload.hpp"
#include "harness/explain/bottlenecks.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

void advise_in_directives(Finding& finding, bool is_openmp) {
  if (finding.kind == "copies")
    finding.advice = fmt::format(
        "Put one `{}` region around all loops. Copy only the inputs to the GPU and only the "
        "outputs "
        "back, and give temporary arrays `{}`.",
        is_openmp ? "omp target data" : "acc data", is_openmp ? "map(alloc: ...)" : "create");
  if (finding.kind == "small-grid" || finding.kind == "small-blocks")
    finding.advice = fmt::format(
        "Give the GPU a thread for each cell: put `{}` before the loop nest, with `collapse` for "
        "its independent loops.",
        is_openmp ? "omp target teams distribute parallel for" : "acc parallel loop");
}

}  // namespace

void adapt_to_offload(const GpuProfile& profile, const std::string& model, Findings& findings) {
  constexpr double many = 10;
  double launches = 0, kernel_seconds = 0;
  bool is_from_gcc = false;
  for (const Timeline::Work& work : profile.timeline.works)
    if (work.is_kernel()) {
      launches += work.count;
      kernel_seconds += work.seconds;
      is_from_gcc |= has_part(work.mangled_name, {"$_omp_fn$"});
    }
  for (Finding& finding : findings)
    advise_in_directives(finding, model == openmp_target);

  // The runtimes call CUDA's driver, so their waits would pass for the program's own work.
  if (launches >= many) {
    std::erase_if(findings, [](const Finding& finding) {
      return finding.kind == "host-work" || finding.kind == "launch-overhead";
    });
    if (const double idle = 1 - profile.busy_seconds / profile.seconds; idle >= 0.3)
      findings.push_back(
          {"launch-overhead",
           "The offloaded regions are too many and too short",
           fmt::format("There are {:.0f} regions of {} on average. The host waits for each, and "
                       "the GPU is idle for {} of the time.",
                       launches, seconds_text(kernel_seconds / launches), percent(idle)),
           "Merge loop nests that do not need each other's results into one region.",
           {},
           false,
           idle});
  }
  if (is_from_gcc && model == openmp_target)
    findings.push_back(
        {"gcc-offload",
         "GCC's OpenMP makes poor use of a GPU",
         fmt::format("It makes a whole warp of each thread, and sets up its teams anew in every "
                     "region. Here {:.0f} regions take {} on the GPU.",
                     launches, seconds_text(kernel_seconds)),
         "Compile it with clang. With GCC, add `simd` to each loop in place of `collapse`, and "
         "give short regions few teams with num_teams.",
         {},
         false,
         kernel_seconds / profile.seconds});
}

}  // namespace polybench
