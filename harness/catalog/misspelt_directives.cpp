#include "harness/catalog/misspelt_directives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

/// The words that start a directive in OpenMP 6.0 and in OpenACC 3.3.
const std::map<std::string, std::string> first_words_of_directives = {
    {"omp",
     " allocate allocators assume assumes atomic barrier begin cancel cancellation critical declare"
     " depobj dispatch distribute end error flush for fuse groupprivate interchange interop loop"
     " masked master metadirective nothing ordered parallel requires reverse scan scope section"
     " sections simd single split stripe target task taskgraph taskgroup taskloop taskwait"
     " taskyield teams threadprivate tile unroll "},
    {"acc",
     " atomic cache data declare enter exit host init kernels loop parallel routine serial set"
     " shutdown update wait "}};

bool is_misspelt_pragma(const std::string& model, const std::string& word) {
  const auto known = first_words_of_directives.find(model);
  if (known == first_words_of_directives.end()) return model == "parallel" || word == "parallel";
  return !word.empty() && !has_part(known->second, {" " + word + " "});
}

}  // namespace

std::string misspelt_directives(const std::filesystem::path& source) {
  std::string warnings;
  for (int number = 0; std::string line : split(read_text(source), '\n')) {
    number++;
    if (!trimmed(line).starts_with('#')) continue;
    std::ranges::replace_if(line, [](char c) { return c == '_' || !is_word_character(c); }, ' ');
    std::string keyword, model, word;
    std::istringstream(line) >> keyword >> model >> word;
    if (keyword == "pragma" && is_misspelt_pragma(model, word))
      warnings += fmt::format(
          "{}:{}: warning: '#pragma {} {}' is no directive of OpenMP or OpenACC: look at its "
          "spelling\n",
          source.string(), number, model, word);
  }
  return warnings;
}

}  // namespace polybench
