#include "harness/explain/gpu_sanitizers.hpp"

#include <fmt/format.h>

#include "harness/explain/sanitizer_report.hpp"
#include "harness/probes/probe.h"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

constexpr std::string_view report_mark = "========= ";
constexpr std::size_t most_gpu_findings = 3;

struct GpuFault {
  /// With which its report begins.
  std::string_view words;
  const char *kind, *title, *advice;
};

constexpr GpuFault gpu_faults[] = {
    {"Invalid __", "out-of-bounds", "A thread reads or writes outside its memory",
     "The grid is rounded up to whole blocks, so compare every index with its size before you use "
     "it. For shared memory, compare the index with the array's declaration."},
    {"Error: Race reported", "data-race", "A data race on shared memory",
     "Put __syncthreads() between the write and the read, and again before the next write. All "
     "threads of the block must reach it."},
    {"Uninitialized __", "unset-read", "Memory on the GPU is read before it is set",
     "cudaMalloc does not clear memory. Copy the input there, or clear it with cudaMemset."},
    {"Barrier error", "barrier", "Not all threads reach a barrier together",
     "Move __syncthreads() out of the condition, or give a shuffle the mask of the threads that "
     "take part."},
    {"Program hit", "failed-call", "A CUDA call fails",
     "Check the arguments of that call. A block has at most 1024 threads and 48 kB of shared "
     "memory, and a grid at most 65535 blocks in y and z."}};

/// Each begins with a line that is not indented.
std::vector<std::vector<std::string>> gpu_reports_in(const std::string& printed) {
  std::vector<std::vector<std::string>> reports;
  for (const std::string& line : split(printed, '\n')) {
    const std::string text = after(line, report_mark);
    if (!text.empty() && text.front() != ' ') reports.emplace_back();
    if (!reports.empty() && !trimmed(text).empty()) reports.back().push_back(trimmed(text));
  }
  return reports;
}

/// Of "at row_dots(double *)+0x70 in /home/mine.cu:12", if that is in the source. Newer releases
/// print only the file's name.
Place own_place_in(const std::string& line, const std::string& source) {
  const std::size_t at = line.rfind(" in ");
  const Place place = at == std::string::npos ? Place() : Place::of(line.substr(at + 4));
  const bool is_own = place.file == source || source.ends_with("/" + place.file);
  return is_own ? Place{source, place.line} : Place();
}

/// The kernels of NVIDIA's libraries have no lines, and synchronise in ways that no tool follows.
bool is_inside_library(const std::vector<std::string>& report) {
  return std::ranges::none_of(report, [](const std::string& line) {
    return has_part(line, {" in "}) && Place::of(line.substr(line.rfind(" in ")));
  });
}

/// "element 42 of x, which has 42", if the nearest allocation is one of the problem's arrays.
std::string element_text(const std::string& report, const std::string& printed,
                         const Problem& problem) {
  const Address nearest = address_after(report, "nearest allocation at ");
  const Address address = address_after(report, "Address ") + address_after(report, "Access to ") +
                          address_after(report, "Access at ");
  for (const Array& array : problem.arrays)
    if (nearest != 0 && nearest == address_after(printed, PROBE_MARK "array " + array.name + " "))
      return fmt::format(
          " That is element {} of {}, which has {}.",
          static_cast<Index>(address - nearest) / static_cast<Index>(size_of(array.type)),
          array.name, array.size());
  return "";
}

std::string evidence_of(const std::vector<std::string>& report, const std::string& source) {
  if (has_part(report[0], {"Race reported"}) && report.size() > 1) {
    const auto access = [&](const std::string& line) {
      return fmt::format("{} at {}", has_part(line, {"Write access"}) ? "write" : "read",
                         own_place_in(line, source).text());
    };
    return fmt::format("racecheck saw one thread {} and another {}, with no barrier between them.",
                       access(report[0]), access(report[1]));
  }
  std::string evidence = "compute-sanitizer reports: " + report[0];
  if (evidence.ends_with('.')) evidence.pop_back();
  for (const std::string& line : report)
    if (line.starts_with("by thread")) evidence += ", " + line;
  return evidence + ".";
}

}  // namespace

std::vector<Finding> findings_in_gpu_reports(const std::string& printed, const std::string& source,
                                             const Problem& problem) {
  std::vector<Finding> findings;
  for (const std::vector<std::string>& report : gpu_reports_in(printed))
    for (const auto& [words, kind, title, advice] : gpu_faults) {
      // After a kernel's fault every call fails.
      if (!report[0].starts_with(words) || (words == "Program hit" && !findings.empty())) continue;
      if (words != "Program hit" && words != "Invalid __" && is_inside_library(report)) continue;
      Finding finding{
          kind,   title, evidence_of(report, source) + element_text(join(report), printed, problem),
          advice, {},    true};
      for (const std::string& line : report)
        if (!finding.place) finding.place = own_place_in(line, source);
      const auto is_same = [&](const Finding& known) {
        return known.kind == finding.kind && known.place == finding.place;
      };
      if (std::ranges::none_of(findings, is_same) && findings.size() < most_gpu_findings)
        findings.push_back(finding);
    }
  return findings;
}

void run_gpu_sanitizers(Examination& examination, Explanation& explanation) {
  const std::string program = cuda_tool("compute-sanitizer");
  if (program.empty()) {
    explanation.not_tried.emplace_back(
        "compute-sanitizer is not installed, so install the whole CUDA toolkit.");
    return;
  }
  // A call that fails is no fault as long as the program deals with it.
  const bool has_fault = explanation.result.outcome.is_fault();
  const std::string sizes = sizes_text(examination.batch().cases.front().sizes);
  Examination::Probing probing{{probe_library("array_list.cpp")}};
  probing.guard_zones = false;
  for (const std::string tool : {"memcheck", "racecheck", "initcheck", "synccheck"}) {
    probing.tool = {program, "--tool=" + tool, "--target-processes=all", "--print-limit=200",
                    "--show-backtrace=device"};
    if (tool == "memcheck")
      probing.tool.insert(probing.tool.end(),
                          {"--padding=1024",
                           has_fault ? "--report-api-errors=explicit" : "--report-api-errors=no"});
    const Outcome outcome = examination.observe(examination.variant(), probing);
    for (const Finding& finding :
         findings_in_gpu_reports(outcome.printed, explanation.source, examination.problem()))
      explanation.findings.emplace_back(finding).evidence += " The sizes were " + sizes + ".";
    if (!explanation.findings.empty()) return;
    if (outcome.status == Status::ok || outcome.status == Status::wrong) continue;
    if (explanation.result.outcome.status == Status::failed) return;
    const std::string error = split(after(outcome.printed, "= Error: "), '\n').front();
    return explanation.not_tried.push_back(
        fmt::format("compute-sanitizer's {} did not get to the end of the run ({}).", tool,
                    error.empty() ? outcome.reason : error));
  }
  explanation.passed.push_back(
      "compute-sanitizer saw no bad access, no race on shared memory, no unset memory and no "
      "misused barrier at " +
      sizes + ".");
}

}  // namespace polybench
