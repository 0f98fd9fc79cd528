#include "harness/plan/file_search.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "harness/catalog/python_variant.hpp"
#include "harness/classic/classic_source.hpp"
#include "harness/classic/original.hpp"
#include "harness/results/columns.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_entries = 100'000;

fs::path identity_of(const fs::path& file) {
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

/// Without hidden files, and without the copy of PolyBench's library that many folders hold.
std::set<fs::path> sources_below(const fs::path& folder) {
  std::set<fs::path> files;
  std::size_t seen = 0;
  for (auto entry =
           fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied);
       entry != fs::end(entry); ++entry) {
    if (++seen > most_entries)
      throw UsageError(
          printable(fmt::format("'{}' holds over {} files", folder.string(), most_entries)));
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "utilities" || name == "site-packages" ||
        name == "__MACOSX")
      entry.disable_recursion_pending();
    else if (entry->is_regular_file() && language_of(*entry) != Language::none &&
             entry->path().stem() != "polybench")
      files.insert(entry->path());
  }
  if (files.empty())
    throw UsageError(printable(
        fmt::format("the folder '{}' holds no C, C++, CUDA or Python file", folder.string())));
  return files;
}

/// "jacobi-2d" for jacobi-2d.pluto.c, jacobi_2d_host.cu or jacobi-2d/main.c. Empty for none.
std::string kernel_named_by(const fs::path& file, const std::vector<Kernel>& kernels) {
  std::string longest;
  for (const fs::path& part : {file.stem(), fs::absolute(file).parent_path().filename()}) {
    const std::string words =
        "-" +
        replaced(replaced(replaced(lower_case(part.string()), "_", "-"), ".", "-"), " ", "-") + "-";
    for (const Kernel& kernel : kernels)
      if (words.find("-" + kernel.name() + "-") != std::string::npos &&
          kernel.name().size() > longest.size())
        longest = kernel.name();
    if (!longest.empty()) break;
  }
  return longest;
}

/// The folder's name, and what sets the file apart from others for its kernel: "out" or
/// "out.tiled".
std::string shared_name(const fs::path& folder, const OwnFile& file, bool is_alone) {
  std::string name = fs::canonical(folder).filename();
  if (is_alone) return name;
  for (const fs::path& part : fs::relative(file.path, folder).replace_extension()) {
    const bool is_category = part == "linear-algebra" || part == "blas" || part == "kernels" ||
                             part == "solvers" || part == "stencils" || part == "medley" ||
                             part == "datamining";
    const std::string rest = replaced(part.string(), file.kernel, "");
    if (const std::size_t start = rest.find_first_not_of("._- ");
        !is_category && start != std::string::npos)
      name += "." + rest.substr(start);
  }
  return name;
}

void drop_companions(std::vector<OwnFile>& files) {
  std::set<fs::path> parts;
  for (const OwnFile& file : files)
    if (is_classic_program(file.path))
      for (const fs::path& companion : companions_of(file.path))
        parts.insert(identity_of(companion));
  std::erase_if(files, [&](const OwnFile& file) { return parts.contains(identity_of(file.path)); });
}

/// Such as one that draws a figure, or a module that a variant imports.
bool is_other_script(const fs::path& file, const std::vector<Kernel>& kernels,
                     const std::string& entry) {
  if (language_of(file) != Language::python) return false;
  const std::string text = read_file(file);
  std::vector<std::string> functions = {entry};
  for (const Kernel& kernel : kernels)
    std::ranges::copy(python_functions_of(kernel), std::back_inserter(functions));
  return std::ranges::none_of(functions, [&](const std::string& name) {
    return !name.empty() && has_part(text, {"def " + name + "(", "\n" + name + " ="});
  });
}

std::vector<OwnFile> files_in_folder(const fs::path& folder, const std::vector<Kernel>& kernels,
                                     const std::string& entry) {
  const std::vector<Kernel> all =
      kernels.front().original() ? std::vector<Kernel>() : all_kernels();
  std::vector<OwnFile> files;
  std::set<std::string> named;
  for (const fs::path& file : sources_below(folder))
    if (!is_other_script(file, kernels, entry))
      named.insert(files.emplace_back(OwnFile{file, kernel_named_by(file, all)}).kernel);
  named.erase("");
  drop_companions(files);
  // A class's submissions for one kernel can have any names.
  if (kernels.size() == 1 && named.size() <= 1 && !files.empty()) {
    for (OwnFile& file : files)
      file.kernel = kernels.front().name();
    return files;
  }
  std::erase_if(files, [&](const OwnFile& file) {
    return std::ranges::count(kernels, file.kernel, &Kernel::name) == 0;
  });
  if (files.empty())
    throw UsageError(printable(
        fmt::format("no file in '{}' is named after a chosen kernel, as gemm.c or gemm/main.c are",
                    folder.string())));
  const bool are_alone = std::ranges::all_of(files, [&](const OwnFile& file) {
    return std::ranges::count(files, file.kernel, &OwnFile::kernel) == 1;
  });
  for (OwnFile& file : files)
    file.shared_name = shared_name(folder, file, are_alone);
  return files;
}

}  // namespace

std::vector<OwnFile> find_own_files(const Request& request, const std::vector<Kernel>& kernels) {
  std::vector<OwnFile> files;
  for (fs::path file : request.own_files) {
    if (is_directory(file)) {
      std::ranges::copy(files_in_folder(file, kernels, request.entry), std::back_inserter(files));
      continue;
    }
    if (!is_regular_file(file) || access(file.c_str(), R_OK) != 0)
      throw UsageError("cannot read the file '" + file.string() + "'");
    // Device code goes with the host code of its name.
    if (file.extension() == ".cl" && !exists(file.replace_extension(".cpp")))
      throw UsageError("OpenCL code needs its host code beside it, as '" + file.string() + "'");
    const std::string kernel =
        kernels.size() == 1 ? kernels.front().name() : kernel_named_by(file, kernels);
    if (kernel.empty())
      throw UsageError(
          printable("name the one kernel that '" + file.string() + "' is for, before --with"));
    files.push_back({file, kernel});
  }
  std::set<fs::path> seen;
  std::erase_if(files,
                [&](const OwnFile& file) { return !seen.insert(identity_of(file.path)).second; });
  drop_companions(files);
  return files;
}

std::vector<Kernel> kernels_with_files(const Request& request) {
  std::vector<Kernel> kernels = select_kernels(request.kernels);
  if (!request.kernels.empty() || request.own_files.empty()) return kernels;
  const std::vector<OwnFile> files = find_own_files(request, kernels);
  std::erase_if(kernels, [&](const Kernel& kernel) {
    return std::ranges::count(files, kernel.name(), &OwnFile::kernel) == 0;
  });
  return kernels;
}

}  // namespace polybench
