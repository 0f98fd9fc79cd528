#include "harness/run/results_file.hpp"

#include "harness/results/formats.hpp"
#include "harness/support/text.hpp"
#include "polybench.h"

namespace polybench {
namespace {

constexpr std::string_view json_ending = "\n]}\n";

std::string json_opening(const Report& heading) {
  const std::string text = to_json(heading);
  return text.substr(0, text.rfind('[') + 1);
}

std::string json_record(const Report& heading, const Result& result) {
  Report alone{heading.machine, heading.baseline, {}};
  const std::size_t start = json_opening(alone).size();
  alone.results = {result};
  const std::string text = to_json(alone);
  return trimmed(std::string_view(text).substr(start, text.rfind(']') - start));
}

}  // namespace

ResultsFile::ResultsFile(const std::filesystem::path& file, std::string format, Report heading)
    : file_(file), format_(std::move(format)), heading_(std::move(heading)), so_far_(heading_) {
  file_.assign(format_ == "json"  ? json_opening(heading_).append(json_ending)
               : format_ == "csv" ? to_csv(heading_)
                                  : to_table(heading_));
}

void ResultsFile::append(std::size_t number, const StoredResult& stored) {
  if (format_ != "json") return append_rendered(stored.result);
  const std::string text =
      (spans_.empty() ? "\n" : ",\n") +
      (stored.record.empty() ? json_record(heading_, stored.result) : stored.record);
  const std::size_t offset = file_.text().size() - json_ending.size();
  spans_[number] = {offset, text.size()};
  file_.write(offset, text + std::string(json_ending));
}

void ResultsFile::remove(std::size_t number) {
  const Span span = spans_.at(number);
  spans_.erase(number);
  file_.write(span.offset, std::string(span.length, ' '));
  if (const std::size_t first = spans_.begin()->second.offset; file_.text()[first] == ',')
    file_.write(first, " ");
}

void ResultsFile::append_rendered(const Result& result) {
  so_far_.results.push_back(result);
  if (format_ == "csv") {
    const std::string alone = to_csv({heading_.machine, heading_.baseline, {result}});
    const std::size_t row = alone.find('\n') + 1;
    if (file_.text().starts_with(alone.substr(0, row)))
      return file_.write(file_.text().size(), alone.substr(row));
    return file_.assign(to_csv(so_far_));  // a counter has brought new columns
  }
  // A table's columns change with every row, so a long one is given a tenth of the time at most.
  const double start = polybench_wall_seconds();
  if (start < next_rendering_) return;
  file_.assign(to_table(so_far_));
  next_rendering_ = start + 10 * (polybench_wall_seconds() - start);
}

void ResultsFile::finish(std::string text) {
  file_.assign(std::move(text));
  file_.publish();
}

std::string to_json(const Report& report, const std::vector<std::string>& records) {
  const Report heading{report.machine, report.baseline, {}, report.shard};
  std::string text = json_opening(heading);
  for (std::size_t number = 0; number < records.size(); number++) {
    const std::string record = json_record(heading, report.results[number]);
    text += number == 0 ? "\n" : ",\n";
    text += records[number].empty() ? record : with_stored_fields(record, records[number]);
  }
  return text.append(json_ending);
}

}  // namespace polybench
