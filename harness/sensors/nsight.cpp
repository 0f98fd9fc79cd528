#include "harness/sensors/nsight.hpp"

#include <algorithm>

#include "harness/api/backend.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

using Row = std::vector<std::string>;

/// ncu quotes every field. A line of source code can hold the separator too, so its row is longer.
std::vector<Row> rows_of(const std::string& csv) {
  std::vector<Row> rows;
  for (const std::string& line : split(csv, '\n'))
    if (line.size() > 2 && line.starts_with('"'))
      rows.push_back(split(replaced(line.substr(1, line.size() - 2), "\",\"", "\n"), '\n'));
  return rows;
}

Metrics numbers_in(const Row& row, const Row& heading) {
  Metrics metrics;
  for (std::size_t column = 0; column < std::min(row.size(), heading.size()); column++) {
    const std::string digits = replaced(row[column], ",", "");
    char* end = nullptr;
    const double value = std::strtod(digits.c_str(), &end);
    if (!digits.empty() && *end == 0) metrics[heading[column]] = value;
  }
  return metrics;
}

/// "LDG" for "@!P0 LDG.E.64 R2, [R4]"
std::string opcode_of(const std::string& instruction) {
  for (const std::string& word : split(instruction, ' '))
    if (!word.empty() && word.front() != '@') return word.substr(0, word.find('.'));
  return "";
}

std::string why_no_report(const std::string& printed) {
  if (printed.find("ERR_NVGPUCTRPERM") != std::string::npos)
    return "the driver lets only root read the GPU's counters. An administrator can allow it with "
           "the option NVreg_RestrictProfilingToAdminUsers=0 of the module nvidia";
  constexpr std::string_view mark = "==ERROR== ";
  for (const std::string& line : split(printed, '\n'))
    if (line.starts_with(mark)) return "ncu says: " + line.substr(mark.size(), 200);
  return "ncu saw no launch";
}

}  // namespace

std::string cuda_tool(const std::string& name) {
  const Finished search = run_to_end(
      {"sh", "-c", R"(PATH="$PATH:${CUDA_HOME:-/usr/local/cuda}/bin"; command -v "$0")", name});
  return search.succeeded ? trimmed(search.output) : "";
}

std::vector<ProfiledLaunch> read_raw_page(const std::string& csv) {
  const std::vector<Row> rows = rows_of(csv);
  std::vector<ProfiledLaunch> launches;
  // The second row has the units.
  for (std::size_t row = 2; row < rows.size(); row++)
    if (const std::size_t name = std::ranges::find(rows[0], "Kernel Name") - rows[0].begin();
        name < rows[row].size())
      launches.push_back({rows[row][name], numbers_in(rows[row], rows[0])});
  return launches;
}

std::map<std::string, std::vector<ProfiledInstruction>> read_source_page(
    const std::string& csv, const std::string& source) {
  // An instruction of an inlined function can stand below several lines.
  std::map<std::string, std::map<std::uint64_t, ProfiledInstruction>> by_address;
  Row heading;
  std::string kernel;
  Place place;
  for (const Row& row : rows_of(csv)) {
    if (row[0] == "File Path") place.file = row.back();
    if (row[0] == "Function Name") kernel = row.back();
    if (row[0] == "Line No") heading = row;
    if (!row[0].empty()) place.line = static_cast<int>(std::strtol(row[0].c_str(), nullptr, 10));
    if (!row[0].empty() || row.size() < 4 || !row[2].starts_with("0x")) continue;
    const auto [entry, is_new] =
        by_address[kernel].insert({std::strtoull(row[2].c_str(), nullptr, 16),
                                   {opcode_of(row[3]), {}, numbers_in(row, heading)}});
    if (place.file == source && !entry->second.place) entry->second.place = place;
  }
  std::map<std::string, std::vector<ProfiledInstruction>> kernels;
  for (const auto& [name, instructions] : by_address)
    for (Place last; const auto& [address, instruction] : instructions) {
      if (instruction.place) last = instruction.place;
      kernels[name].emplace_back(instruction).place = last;
    }
  return kernels;
}

std::vector<std::string> NcuSession::command(const std::vector<std::string>& options) const {
  if (program_.empty()) throw Unavailable("ncu is not installed: install NVIDIA Nsight Compute");
  // Only one profiler at a time gets the counters. Locked clocks would slow the card for its other
  // users. Rules are scripts, which ncu would copy to the home of the program that it watches.
  std::vector<std::string> words = {"flock",
                                    "--close",
                                    program_,
                                    "env",
                                    "NV_COMPUTE_PROFILER_DISABLE_STOCK_FILE_DEPLOYMENT=1",
                                    program_,
                                    "--apply-rules=no",
                                    "--clock-control=none",
                                    "--target-processes=all",
                                    "--profile-from-start=off",
                                    "--export=" + report_.string()};
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

std::string NcuSession::page(std::vector<std::string> options) const {
  constexpr double most_seconds = 120;
  options.insert(
      options.begin(),
      {"env", "LC_ALL=C", "NV_COMPUTE_PROFILER_DISABLE_STOCK_FILE_DEPLOYMENT=1", program_,
       "--import", report_, "--csv", "--print-units=base", "--print-kernel-base=mangled"});
  return run_within(options, most_seconds, {}).output;
}

std::vector<ProfiledLaunch> NcuSession::launches(const std::string& printed) const {
  std::vector<ProfiledLaunch> launches;
  if (exists(report_)) launches = read_raw_page(page({"--page=raw"}));
  if (launches.empty()) throw Unavailable(why_no_report(printed));
  return launches;
}

std::map<std::string, std::vector<ProfiledInstruction>> NcuSession::instructions(
    const std::string& source) const {
  return read_source_page(page({"--page=source", "--print-source=cuda,sass"}), source);
}

}  // namespace polybench
