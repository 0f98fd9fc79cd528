#pragma once

#include <map>

#include "harness/results/read_back.hpp"
#include "harness/support/mirrored_file.hpp"

namespace polybench {

/// The file of a run in progress, as JSON, CSV or a table. It is whole at every moment.
class ResultsFile {
 public:
  /// `heading` is the report without its results.
  ResultsFile(const std::filesystem::path& file, std::string format, Report heading);

  /// `number` names the result for `remove`.
  void append(std::size_t number, const StoredResult& stored);
  /// Only from JSON, and never the last that is left.
  void remove(std::size_t number);
  void publish() { file_.publish(); }

  /// Replaces all by the finished report.
  void finish(std::string text);

 private:
  struct Span {
    std::size_t offset, length;
  };

  void append_rendered(const Result& result);

  MirroredFile file_;
  std::string format_;
  Report heading_;
  std::map<std::size_t, Span> spans_;
  /// For the forms that cannot simply grow at their end.
  Report so_far_;
  double next_rendering_ = 0;
};

/// A results file in which result i also has the fields of the stored record i, if that is not
/// empty.
std::string to_json(const Report& report, const std::vector<std::string>& records);

}  // namespace polybench
