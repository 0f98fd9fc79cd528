#include "harness/results/ceilings_file.hpp"

#include "harness/results/json_forms.hpp"
#include "harness/support/files.hpp"
#include "harness/support/host.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

constexpr int ceilings_format = 1;

std::map<std::string, Ceilings> read_ceilings(const std::filesystem::path& file) {
  const Json json = read_small_json(file);
  if (json.at("format") != ceilings_format) throw std::runtime_error("it has another format");
  std::map<std::string, Ceilings> known;
  for (const auto& entry : json.at("ceilings").items())
    known[entry.key()] = ceilings_from(entry.value());
  return known;
}

}  // namespace

std::filesystem::path ceilings_file() {
  return cache_folder().empty() ? "" : cache_folder() / "ceilings.json";
}

std::map<std::string, Ceilings> load_ceilings() {
  const std::filesystem::path file = ceilings_file();
  std::string fault;
  try {
    std::error_code out_of_reach;
    return exists(file, out_of_reach) ? read_ceilings(file) : std::map<std::string, Ceilings>();
  } catch (const Json::exception&) {
    fault = "it is damaged";
  } catch (const std::runtime_error& error) {
    fault = error.what();
  }
  warn("ignoring " + file.string() + ": " + fault +
       " (polybench devices --measure writes it anew)");
  return {};
}

void save_ceilings(const std::map<std::string, Ceilings>& known) {
  const std::filesystem::path file = ceilings_file();
  if (file.empty()) throw UsageError("the ceilings cannot be kept: set HOME or XDG_CACHE_HOME");
  Json json = {{"format", ceilings_format}};
  for (const auto& [key, ceilings] : known)
    json["ceilings"][key] = json_of(ceilings);
  std::error_code shows_in_writing;
  create_directories(file.parent_path(), shows_in_writing);
  replace_file(file, text_of(json, 1) + "\n");
}

}  // namespace polybench
