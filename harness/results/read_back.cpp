#include "harness/results/read_back.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "harness/results/formats.hpp"
#include "harness/results/json_stream.hpp"
#include "harness/results/json_writer.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

template <class Value> void read_if_set(const Json& json, const char* name, Value& value) {
  if (json.contains(name) && !json.at(name).is_null()) json.at(name).get_to(value);
}

Result stored_result_from(const Json& json) {
  Result result;
  json.at("kernel").get_to(result.kernel);
  json.at("variant").get_to(result.variant);
  const auto* type = std::ranges::find_if(
      case_types, [&](ElementType known) { return json.at("type") == name_of(known); });
  if (type == std::end(case_types)) throw std::runtime_error("its type is unknown");
  result.type = *type;
  result.sizes = sizes_from(json.at("sizes"));
  read_if_set(json, "backend", result.backend);
  read_if_set(json, "device", result.device);
  read_if_set(json, "compiled_with", result.compiled_with);
  read_if_set(json, "toolchain", result.toolchain);
  read_if_set(json, "compiler_version", result.compiler_version);
  read_if_set(json, "provenance", result.provenance);
  read_if_set(json, "dataset", result.dataset);
  read_if_set(json, "seed", result.seed);
  read_if_set(json, "threads", result.threads);
  read_if_set(json, "tuned", result.tuned);
  read_if_set(json, "ranks", result.ranks);
  read_if_set(json, "tolerance", result.tolerance);
  read_if_set(json, "operations", result.operations);
  read_if_set(json, "instructions", result.instructions);
  read_if_set(json, "compulsory_bytes", result.compulsory_bytes);
  if (json.contains("speedup") && json.at("speedup").is_number())
    result.speedup = json.at("speedup").get<double>();
  result.cold_cache = json.value("cache", "cold") == "cold";

  for (const Json& field : json)
    if (field.contains("samples") && field.at("samples").empty())
      throw std::runtime_error("a time has no samples");
  result.outcome = outcome_from(json);
  read_if_set(json, "reference", result.outcome.reference);
  if (json.at("status") != name_of(result.outcome.status))
    throw std::runtime_error("its status is unknown");
  if (result.outcome.seconds && result.outcome.status != Status::ok)
    throw std::runtime_error("it has a time but is not ok");
  return result;
}

class ResultsReader {
 public:
  explicit ResultsReader(std::filesystem::path file) : file_(std::move(file)) {}

  StoredReport read() {
    const Json rest = parse(text());
    if (!rest.contains("format") || !rest.at("format").is_number() || rest.at("format") < 1)
      refuse(damage_.empty() ? "is not a results file: it has no format number"
                             : "is not a results file, or " + damage_);
    if (rest.at("format") > results_format)
      refuse(fmt::format("is in the newer format {}: this polybench reads format {}",
                         text_of(rest.at("format")), results_format));
    if (!damage_.empty()) refuse(damage_);
    if (!rest.contains("machine") || !rest.contains("results") || !rest.at("results").is_array())
      refuse("is not a results file: it needs a machine and a list of results");
    try {
      report_.machine = machine_from(rest.at("machine"));
      read_if_set(rest, "baseline", report_.baseline);
      if (rest.contains("shard")) report_.shard = shard_from(rest.at("shard"));
    } catch (const std::exception& error) {
      refuse("has a damaged heading: " + cause_of(error));
    }
    return std::move(report_);
  }

 private:
  [[noreturn]] void refuse(const std::string& fault) const {
    throw UsageError(fmt::format("'{}' {}", file_.string(), fault));
  }

  static std::string cause_of(const std::exception& error) {
    const std::string cause = error.what();
    return cause.starts_with('[') ? cause.substr(cause.find("] ") + 2, 200) : cause;
  }

  std::string text() const {
    if (is_directory(file_) || access(file_.c_str(), R_OK) != 0) refuse("cannot be read");
    std::optional<std::string> text = read_text_up_to(file_, most_results_bytes);
    if (!text) refuse(fmt::format("is over the limit of {}", bytes_text(most_results_bytes)));
    if (text->find_first_not_of(" \t\r\n") == std::string::npos) refuse("is empty");
    if (text->find('\0') != std::string::npos)
      refuse("is not a results file: it is not UTF-8 text");
    return std::move(*text);
  }

  Json parse(const std::string& text) {
    try {
      return parse_streaming(text, "results", [&](Json& json) { return take(json); });
    } catch (const std::invalid_argument& fault) {
      refuse(fault.what());
    }
  }

  /// Damage ends the reading, but is told later, since a newer format would explain it.
  bool take(Json& json) {
    try {
      Result result = stored_result_from(json);
      if (json.contains("machine")) {
        std::shared_ptr<const Machine>& machine = machines_[text_of(json.at("machine"))];
        if (!machine) machine = std::make_shared<Machine>(machine_from(json.at("machine")));
        result.machine = machine;
      }
      for (const char* name : derived_fields)
        json.erase(name);
      report_.results.push_back({std::move(result), text_of(json)});
    } catch (const std::exception& error) {
      damage_ = fmt::format("has a damaged result, number {}: {}", report_.results.size() + 1,
                            cause_of(error));
    }
    return damage_.empty();
  }

  std::filesystem::path file_;
  StoredReport report_;
  std::string damage_;
  std::map<std::string, std::shared_ptr<const Machine>> machines_;
};

}  // namespace

void StoredReport::give_results_their_machine() {
  const auto own = std::make_shared<Machine>(machine);
  for (auto& [result, record] : results)
    if (!result.machine) result.machine = own;
}

StoredReport read_results(const std::filesystem::path& file) { return ResultsReader(file).read(); }

}  // namespace polybench
