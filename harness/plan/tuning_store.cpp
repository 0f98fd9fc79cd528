#include "harness/plan/tuning_store.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/results/columns.hpp"
#include "harness/results/json_forms.hpp"
#include "harness/results/machine.hpp"
#include "harness/support/files.hpp"
#include "harness/support/host.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

constexpr int tuning_format = 1;

/// A changed digit would otherwise pass for another candidate.
std::string checksum_of(const std::map<std::string, std::string>& key, const KnobSettings& knobs) {
  return digest_text(text_of(key) + text_of(knobs));
}

}  // namespace

std::filesystem::path tuning_folder() {
  if (cache_folder().empty()) throw UsageError("tuning cannot be kept: set HOME or XDG_CACHE_HOME");
  return cache_folder() / "tuning";
}

TuningEntry::TuningEntry(const Batch& batch, const Variant& variant, int threads,
                         const Device& device)
    : driver_(device.details.contains("driver") ? device.details.at("driver") : ""),
      code_{variant.module, Folders::of_this_program().backend_module(variant.manifest.backend)} {
  // Caches decide which knobs win, so sizes are alike while their bytes are within a power of 4.
  const int size_class =
      std::ilogb(std::max(batch.cases.front().problem.compulsory_bytes, 1.0)) / 2;
  key_ = {{"device", device.is_host() ? cpu_name() : device.name},
          {"threads", std::to_string(threads)},
          {"kernel", batch.kernel.name()},
          {"variant", variant.name},
          {"type", name_of(batch.type)},
          {"size_class", std::to_string(size_class)}};
  if (!cache_folder().empty())
    file_ = tuning_folder() /
            fmt::format("{}-{}.json", batch.kernel.name(), digest_text(text_of(key_)));
}

std::string TuningEntry::code_digest() const {
  return digest_text(read_file(code_.front()) + read_file(code_.back()));
}

KnobSettings TuningEntry::knobs() const {
  if (std::error_code out_of_reach; !exists(file_, out_of_reach)) return {};
  std::string fault = "is damaged";
  bool is_newer = false;
  try {
    const Json json = read_small_json(file_);
    is_newer = json.at("format").get<int>() > tuning_format;
    if (is_newer)
      fault = "is in a newer format";
    else if (KnobSettings knobs = json.at("knobs");
             json.at("checksum") != checksum_of(json.at("key"), knobs) ||
             json.at("key").get<decltype(key_)>() != key_)
      fault = "is damaged";
    else if (json.at("code") != code_digest())
      fault = "was found for other code";
    else if (json.at("driver") != driver_)
      fault = "was found under another driver";
    else
      return knobs;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `fault` says it
  }

  // A newer polybench may still want its own.
  std::error_code stays;
  if (!is_newer) rename(file_, file_.string() + ".aside", stays);
  if (static std::set<std::filesystem::path> told; told.insert(file_).second)
    warn(printable(
        fmt::format("not using the tuning of {} on {}: {} {}; polybench tune finds it anew",
                    key_.at("variant"), key_.at("kernel"), file_.string(), fault)));
  return {};
}

void TuningEntry::keep(const KnobSettings& knobs, double speedup) const {
  create_directories(tuning_folder());
  const Json json = {{"format", tuning_format},
                     {"key", key_},
                     {"code", code_digest()},
                     {"driver", driver_},
                     {"knobs", knobs},
                     {"speedup", speedup},
                     {"checksum", checksum_of(key_, knobs)}};
  replace_file(file_, text_of(json, 1) + "\n");
}

void TuningEntry::forget() const { remove(file_); }

}  // namespace polybench
