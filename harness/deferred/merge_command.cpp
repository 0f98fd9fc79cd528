#include "harness/deferred/merge_command.hpp"

#include <unistd.h>

#include <set>

#include "harness/cli/deferred_commands.hpp"
#include "harness/cli/results_status.hpp"
#include "harness/cluster/merge.hpp"
#include "harness/results/columns.hpp"
#include "harness/results/formats.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

/// A folder stands for its JSON files, other than the one that is being written.
std::vector<fs::path> files_to_merge(const std::vector<std::string>& given,
                                     const fs::path& output) {
  std::vector<fs::path> files;
  for (const fs::path path : given) {
    if (!is_directory(path)) {
      files.push_back(path);
      continue;
    }
    // By length first, so that 2.json comes before 10.json.
    std::set<std::pair<std::size_t, fs::path>> inside;
    for (const fs::path& file : fs::directory_iterator(path))
      if (file.extension() == ".json" && !file.filename().string().starts_with('.') &&
          !(exists(output) && equivalent(file, output)))
        inside.emplace(file.string().size(), file);
    if (inside.empty()) throw UsageError("the folder '" + path.string() + "' has no .json file");
    for (const auto& entry : inside)
      files.push_back(entry.second);
  }
  return files;
}

Command::Action set_up_merge(CLI::App& options) {
  auto given = std::make_shared<std::vector<std::string>>();
  auto destination = std::make_shared<Destination>();
  options.add_option("parts", *given, "Results files, or folders of them")
      ->type_name("FILE")
      ->required();
  destination->add_options_to(options);
  return [=] { return merge_into(*destination, files_to_merge(*given, destination->file)); };
}

const DeferredSetUp merge_command("merge", set_up_merge);

}  // namespace

ExitStatus merge_into(const Destination& destination, const std::vector<fs::path>& files) {
  const std::unique_ptr<OutputFile> output = destination.lock();
  const Merged merged = merge_files(files);
  const std::vector<Result>& results = merged.report.results;
  const auto as = [&](const std::string& format) {
    if (format == "json") return to_json(merged.report, merged.records);
    return format == "csv" ? to_csv(merged.report) : to_table(merged.report);
  };
  if (!results.empty()) {
    const std::string text = as(destination.chosen_format());
    if (output && destination.chosen_format() == "json" && text.size() > most_results_bytes)
      throw UsageError("the joined file would be over the limit of " +
                       bytes_text(most_results_bytes) + ": join fewer parts, or write CSV");
    if (output) output->replace(text);
    write_all(STDOUT_FILENO, output ? as("table") : text);
  }
  if (!merged.missing.empty()) {
    warn(printable(
        "missing; the same submit, or run --shard with --resume, measures only this:\n  " +
        join(merged.missing, "\n  ")));
    return something_wrong;
  }
  return exit_status(results);
}

}  // namespace polybench
