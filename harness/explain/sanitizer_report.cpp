#include "harness/explain/sanitizer_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/probes/probe.h"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

bool has(const std::string& text, std::string_view words) {
  return text.find(words) != std::string::npos;
}

/// A line of a report, with the stack below it.
struct Statement {
  std::string text;
  /// Those in the variant's module.
  std::vector<Address> frames = {};
  /// Whether the first frame that is not the sanitizer's is one of them.
  std::optional<bool> is_of_variant = {};
};
using SanitizerReport = std::vector<Statement>;

std::vector<SanitizerReport> reports_in(const std::string& printed, const Variant& build) {
  std::vector<SanitizerReport> reports;
  for (const std::string& line : split(printed, '\n')) {
    if (has(line, "ERROR: AddressSanitizer: ") || has(line, "WARNING: ThreadSanitizer: ") ||
        has(line, ": runtime error: "))
      reports.emplace_back();
    if (reports.empty() || line.empty()) continue;
    if (!line.starts_with("frame ")) {
      reports.back().push_back({trimmed(line)});
      continue;
    }
    Statement& statement = reports.back().back();
    const bool is_of_variant = line.ends_with(build.module.filename().string());
    if (is_of_variant) statement.frames.push_back(address_after(line, "frame "));
    if (!statement.is_of_variant && !has(line, "san.so")) statement.is_of_variant = is_of_variant;
  }
  return reports;
}

class ReportReader {
 public:
  ReportReader(const std::string& printed, const Problem& problem, std::map<Address, Place> places)
      : problem_(problem), printed_(printed), places_(std::move(places)) {}

  std::optional<Finding> read(const SanitizerReport& report) const {
    const std::string& heading = report.front().text;
    if (has(heading, "ThreadSanitizer: data race")) return race(report);
    if (has(heading, "AddressSanitizer: ")) return memory_error(report);
    if (!has(heading, ": runtime error: ")) return std::nullopt;
    return Finding{"undefined-behaviour",
                   "It does something that C and C++ leave undefined",
                   "UBSan reports: " + after(heading, ": runtime error: ") + ".",
                   "Mend it even if the result is right, since the optimiser assumes that it never "
                   "happens. An int that overflows can become a long.",
                   place_in(report),
                   true};
  }

 private:
  struct Location {
    const Array* array = nullptr;
    Index index = 0;
  };

  Place place_in(std::span<const Statement> report) const {
    for (const Statement& statement : report)
      for (const Address frame : statement.frames)
        if (const Place& place = places_.at(frame)) return place;
    return {};
  }

  /// Of `address`, in the array that holds `inside`.
  Location locate(Address address, Address inside) const {
    for (const Array& array : problem_.arrays)
      if (const Address start = address_after(printed_, PROBE_MARK "array " + array.name + " ");
          start != 0 && inside - start < array.bytes())
        return {&array,
                static_cast<Index>(address - start) / static_cast<Index>(size_of(array.type))};
    return {};
  }

  std::optional<Finding> race(const SanitizerReport& report) const {
    // An access of a library that is not instrumented proves nothing: its locks are not seen.
    if (report.size() < 3 || report[1].is_of_variant != true || report[2].is_of_variant != true)
      return std::nullopt;
    const auto verb = [&](int side) {
      return has(lower_case(report[side].text), "write") ? "writes" : "reads";
    };
    const auto line = [&](int side) { return place_in({&report[side], 1}); };
    const int writer = verb(1) == std::string("writes") ? 1 : 2, other = 3 - writer;
    const Address address = address_after(report[1].text, " at ");
    const auto [array, index] = locate(address, address);
    const bool is_variable = std::ranges::any_of(report, [](const Statement& statement) {
      return has(statement.text, "Location is stack") || has(statement.text, "Location is global");
    });
    const std::string what = array ? fmt::format("element {} of {}", index, array->name)
                             : is_variable
                                 ? "a variable that is declared outside the parallel region"
                                 : "memory that the threads share";
    return Finding{
        "data-race",
        "A data race on " + (array         ? array->name
                             : is_variable ? "a shared variable"
                                           : "shared memory"),
        fmt::format("ThreadSanitizer saw one thread write {} at {}, while another {} it at {}. No "
                    "barrier or lock lies between the two.",
                    what, line(writer).text(), verb(other), line(other).text()),
        is_variable
            ? "Declare the variable inside the parallel loop, or name it in private(...). If it is "
              "a sum, name it in reduction(+ : ...)."
        : line(writer) == line(other)
            ? "Let each element have one owner: run another loop of the nest in parallel, or give "
              "each thread its own copy with reduction(+ : name[:size])."
            : "Put a barrier between the two lines, or remove a nowait. If one iteration needs the "
              "result of another, that loop cannot be the parallel one.",
        line(writer),
        true};
  }

  std::optional<Finding> memory_error(const SanitizerReport& report) const {
    const std::string heading = after(report.front().text, "AddressSanitizer: ");
    const std::string error = heading.substr(0, heading.find_first_of(" :"));
    Finding finding{"memory-error",
                    "It misuses memory",
                    "AddressSanitizer reports " + error + ".",
                    "Check where that memory is allocated and freed, and how large it is.",
                    place_in(report),
                    true};
    if (error == "SEGV" || error == "BUS" || error == "FPE" || error == "ILL")
      return std::nullopt;  // the judge's own verdict says as much
    if (error == "stack-overflow") {
      finding.title = "It needs more stack than a thread has";
      finding.advice =
          "Take large arrays from scratch memory or from malloc, not as local variables.";
    }
    if (error.ends_with("use-after-free")) finding.title = "It uses memory after it has freed it";
    if (!error.ends_with("-buffer-overflow") && !error.ends_with("-buffer-underflow"))
      return finding;

    std::string text;
    for (const Statement& statement : report)
      text += statement.text + "\n";
    const char* verb = has(text, "WRITE of size") ? "writes" : "reads";
    const auto [array, index] =
        locate(address_after(heading, " on address "), address_after(text, "-byte region ["));
    finding.kind = "out-of-bounds";
    finding.title = fmt::format("It {} outside {}", verb,
                                array                       ? array->name
                                : error.starts_with("heap") ? "memory that it has allocated"
                                                            : "an array of its own");
    if (array)
      finding.evidence =
          fmt::format("AddressSanitizer saw that it {} element {} of {}, which has {} elements.",
                      verb, index, array->name, array->size());
    finding.advice =
        "Check the first and last values of the loops around that line: an array of n "
        "elements runs from 0 to n - 1.";
    return finding;
  }

  const Problem& problem_;
  const std::string& printed_;
  std::map<Address, Place> places_;
};

}  // namespace

Address address_after(const std::string& text, std::string_view words) {
  return std::strtoull(after(text, words).c_str(), nullptr, 16);
}

std::vector<Finding> findings_in_reports(const std::string& printed, const Variant& build,
                                         const Problem& problem) {
  constexpr std::size_t most_findings = 3;
  const std::vector<SanitizerReport> reports = reports_in(printed, build);
  if (reports.empty()) return {};
  std::set<Address> frames;
  for (const SanitizerReport& report : reports)
    for (const Statement& statement : report)
      frames.insert(statement.frames.begin(), statement.frames.end());
  const ReportReader reader(printed, problem, places_of(frames, build));
  std::vector<Finding> findings;
  for (const SanitizerReport& report : reports) {
    const std::optional<Finding> finding = reader.read(report);
    if (!finding || findings.size() == most_findings) continue;
    if (std::ranges::count(findings, finding->place, &Finding::place) == 0)
      findings.push_back(*finding);
  }
  return findings;
}

}  // namespace polybench
