#include "harness/plan/variant_choice.hpp"

#include <algorithm>
#include <fstream>
#include <set>

#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

// The quickest come first, and a vendor's library before our own code.
constexpr const char* parallel_references[] = {"cublas", "blas",        "cuda",
                                               "openmp", "cuda-simple", "openmp-simple"};

void require_source_file(const fs::path& file) {
  if (!fs::is_regular_file(file) || !std::ifstream(file))
    throw UsageError("cannot read the file '" + file.string() + "'");
  if (file.extension() != ".cpp" && file.extension() != ".cu")
    throw UsageError("'" + file.string() + "' is not a variant: its name must end in .cpp or .cu");
}

/// A file goes by its stem, unless that is taken.
std::vector<std::string> name_files(const std::vector<std::string>& files,
                                    const std::set<std::string>& built_in) {
  std::multiset<std::string> stems(built_in.begin(), built_in.end());
  for (const fs::path file : files)
    stems.insert(lower_case(file.stem().string()));
  std::vector<std::string> names;
  for (const fs::path file : files)
    names.push_back(stems.count(lower_case(file.stem().string())) > 1 ? file : file.stem());
  return names;
}

void warn_if_stale(const Kernel& kernel, const Variant& variant) {
  if (variant.usable() && fs::last_write_time(variant.source) > fs::last_write_time(variant.module))
    warn((kernel.folder() / variant.source.filename()).string() +
         " has changed since it was built: run make");
}

}  // namespace

VariantChoice::VariantChoice(const Request& request, const std::vector<Kernel>& kernels)
    : request_(request) {
  std::set<std::string> built_in;
  for (const Kernel& kernel : kernels)
    for (const Variant& variant : kernel.variants())
      built_in.insert(variant.name);
  std::vector<std::string> known(built_in.begin(), built_in.end());
  if (!request.reference.empty()) reference_ = match_name("variant", request.reference, known);

  if (!request.own_files.empty() && kernels.size() != 1)
    throw UsageError("--with needs the name of the one kernel that the files are for");
  std::ranges::for_each(request.own_files, require_source_file);
  own_names_ = name_files(request.own_files, built_in);
  known.insert(known.end(), own_names_.begin(), own_names_.end());

  for (const std::string& name : request.variants)
    named_.push_back(match_name("variant", name, known));
  if (!request.baseline.empty()) baseline_ = match_name("variant", request.baseline, known);
}

bool VariantChoice::is_named(const std::string& variant) const {
  return variant == baseline_ || std::ranges::count(named_, variant) > 0;
}

std::vector<Variant> VariantChoice::variants(const Kernel& kernel) const {
  std::vector<Variant> variants;
  for (Variant& variant : kernel.variants()) {
    if (!named_.empty() && !is_named(variant.name)) continue;
    warn_if_stale(kernel, variant);
    variant.built_per_case =
        variant.name == classic_variant && request_.compilers.changes_classic();
    variants.push_back(variant);
  }
  for (std::size_t file = 0; file < own_names_.size() && kernel.is_built(); file++)
    variants.emplace_back(build_variant(kernel, request_.own_files[file], request_.compilers))
        .name = own_names_[file];
  return variants;
}

std::vector<Variant> VariantChoice::references(const Kernel& kernel,
                                               bool classic_is_too_slow) const {
  std::vector<std::string> names;
  if (!reference_.empty()) names.push_back(reference_);
  if (classic_is_too_slow)
    names.insert(names.end(), std::begin(parallel_references), std::end(parallel_references));

  const std::vector<Variant> variants = names.empty() ? std::vector<Variant>() : kernel.variants();
  std::vector<Variant> references;
  for (const std::string& name : names) {
    if (name == classic_variant) break;
    const auto variant = std::ranges::find(variants, name, &Variant::name);
    if (variant != variants.end() && variant->usable())
      references.push_back(*variant);
    else if (variant != variants.end() && name == reference_)
      warn(name + " cannot be the reference of " + kernel.name() + ": " + variant->why_skipped +
           variant->why_failed);
  }
  references.push_back(kernel.reference());
  return references;
}

}  // namespace polybench
