#include "harness/catalog/offload.hpp"

#include "harness/catalog/catalog.hpp"
#include "harness/classic/classic_source.hpp"
#include "harness/sandbox/named_files.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// Without comments, spaces and the lines under `#if 0`, and with continued lines joined.
std::vector<std::string> bare_lines(const std::string& source) {
  const std::string text = replaced(replaced(source, "\r", ""), "\\\n", "");
  std::string bare;
  for (std::size_t at = 0; at < text.size(); at++) {
    if (text.compare(at, 2, "/*") == 0)
      at = std::min(text.find("*/", at + 2), text.size()) + 1;
    else if (text.compare(at, 2, "//") == 0)
      at = std::min(text.find('\n', at), text.size()) - 1;
    else if (text[at] != ' ' && text[at] != '\t')
      bare += text[at];
  }
  std::vector<std::string> lines;
  int unread_depth = 0;
  for (const std::string& line : split(bare, '\n')) {
    if (line == "#if0" || (unread_depth > 0 && line.starts_with("#if")))
      unread_depth++;
    else if (unread_depth == 0)
      lines.push_back(line);
    else if (line.starts_with("#endif") || (unread_depth == 1 && line.starts_with("#el")))
      unread_depth--;
  }
  return lines;
}

std::string model_in(const std::filesystem::path& file) {
  for (const std::string& line : bare_lines(read_file(file))) {
    const auto has = [&](const std::string& words) {
      return line.starts_with("#pragma" + words) || has_part(line, {"_Pragma(\"" + words});
    };
    if (has("omptarget")) return openmp_target;
    if (has("acc")) return openacc;
  }
  return "";
}

}  // namespace

std::string offload_model_of(const std::filesystem::path& source) {
  if (language_of(source) > Language::cpp) return "";
  std::vector<std::filesystem::path> files = {source};
  std::error_code unreadable;
  for (const std::string& name : included_names(source))
    if (const auto file = source.parent_path() / name;
        is_header(file) && is_regular_file(file, unreadable))
      files.push_back(file);
  if (is_classic_program(source))
    std::ranges::copy(companions_of(source), std::back_inserter(files));
  for (const std::filesystem::path& file : files)
    if (std::string model = model_in(file); !model.empty()) return model;
  return "";
}

}  // namespace polybench
