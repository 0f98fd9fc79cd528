#include "harness/catalog/classic_header.hpp"

#include <algorithm>
#include <sstream>

#include "harness/support/files.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {

const Sizes& ClassicHeader::sizes_of(const std::string& dataset) const {
  return datasets.at(std::ranges::find(dataset_names, dataset) - dataset_names.begin());
}

std::string ClassicHeader::dataset_of(const Sizes& sizes) const {
  const auto found = std::ranges::find(datasets, sizes);
  return found == datasets.end() ? "" : dataset_names.at(found - datasets.begin());
}

std::vector<std::string> ClassicHeader::size_names() const {
  std::vector<std::string> names;
  for (const auto& size : datasets.front())
    names.push_back(size.first);
  return names;
}

ClassicHeader read_classic_header(const std::filesystem::path& file) {
  std::string text = read_file(file);
  std::ranges::replace_if(
      text, [](char c) { return c == '(' || c == ',' || c == ')' || c == '\\'; }, ' ');

  ClassicHeader header;
  std::istringstream words(text);
  for (std::string word, name, value; words >> word;) {
    if (word != "#define" || !(words >> name)) continue;
    const auto after_name = words.tellg();
    words >> value;
    if (name == "POLYBENCH_DEFAULT_TYPE") {
      for (const ElementType type : case_types)
        if (value == name_of(type)) header.default_type = type;
    } else if (value == "POLYBENCH_BY_DATASET") {
      for (Sizes& sizes : header.datasets)
        if (!(words >> sizes.emplace_back(name, 0).second))
          throw UsageError(file.string() + ": " + name + " needs six plain numbers");
    } else {
      words.seekg(after_name);
    }
  }
  if (header.datasets.front().empty())
    throw UsageError(file.string() + " has no line #define NAME POLYBENCH_BY_DATASET(...)");
  return header;
}

}  // namespace polybench
