#include "harness/catalog/offload.hpp"

#include "harness/catalog/build_cache.hpp"
#include "harness/classic/classic_source.hpp"
#include "harness/sandbox/named_files.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace polybench {

bool may_offload(const std::filesystem::path& source) {
  if (language_of(source) > Language::cpp) return false;
  std::string text = read_file(source);
  std::error_code unreadable;
  for (const std::string& name : included_names(source))
    if (const auto file = source.parent_path() / name;
        is_header(file) && is_regular_file(file, unreadable))
      text += read_file(file);
  for (const std::filesystem::path& companion : companions_of(source))
    text += read_file(companion);
  std::erase_if(text, [](unsigned char c) { return c <= ' ' || c == '\\'; });
  return has_part(text, {"omptarget", "pragmaacc"}) ||
         (has_part(text, {"_Pragma"}) && has_part(text, {"target", "acc"}));
}

std::string offload_model_of(MakeJob job) {
  if (!may_offload(job.source)) return "";
  job.product = ".offload";
  const Made made = make_cached(job);
  return made.succeeded ? read_line(made.product) : "";
}

}  // namespace polybench
