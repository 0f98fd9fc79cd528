#include "harness/cli/report_page.hpp"

#include "harness/cli/script_commands.hpp"
#include "harness/results/columns.hpp"
#include "harness/support/files.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {

void require_page_name(const std::string& page) {
  if (!lower_case(page).ends_with(".html") ||
      !is_directory(std::filesystem::absolute(page).parent_path()))
    throw UsageError(printable(
        "--report needs the name of an .html file in a folder that exists, not '" + page + "'"));
}

void write_report(const std::string& json, const std::filesystem::path& page) {
  const TemporaryFolder folder(std::filesystem::temp_directory_path());
  const std::filesystem::path file = folder.path() / page.filename().replace_extension(".json");
  create_file(file, json);
  const Finished script = run_to_end(
      script_command("report", {file, "--output=" + page.string(), "--figures=png,pdf"}));
  if (!script.succeeded)
    throw UsageError(printable("cannot write the report: " + trimmed(script.output)));
  warn(printable(trimmed(script.output)));
}

}  // namespace polybench
