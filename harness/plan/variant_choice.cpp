#include "harness/plan/variant_choice.hpp"

#include <algorithm>
#include <set>

#include "harness/catalog/offload.hpp"
#include "harness/catalog/python_variant.hpp"
#include "harness/plan/own_files.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

// The quickest come first, and a vendor's library before our own code.
constexpr const char* parallel_references[] = {"cublas", "blas",        "cuda",
                                               "openmp", "cuda-simple", "openmp-simple"};

void warn_if_stale(const Kernel& kernel, const Variant& variant) {
  if (!variant.built_on_demand && variant.usable() &&
      fs::last_write_time(variant.source) > fs::last_write_time(variant.module))
    warn((kernel.folder() / variant.source.filename()).string() +
         " has changed since it was built: run make");
}

}  // namespace

VariantChoice::VariantChoice(const Request& request, const std::vector<Kernel>& kernels)
    : request_(request) {
  std::set<std::string> built_in;
  const auto add_names = [&](const std::vector<Kernel>& of) {
    for (const Kernel& kernel : of)
      for (const Variant& variant : kernel.variants())
        built_in.insert(variant.name);
  };
  add_names(kernels);
  std::set<std::string> taken = built_in;
  taken.insert(python_frameworks().begin(), python_frameworks().end());
  own_ = own_variants(request, kernels, taken);
  // A script that loops over kernels may name a variant that only some of them have.
  if (!request.variants.empty() || !request.references.empty() || !request.baseline.empty())
    add_names(all_kernels());
  std::vector<std::string> known(built_in.begin(), built_in.end());
  for (const std::string& name : request.references)
    references_.push_back(match_name("variant", name, known));

  known.insert(known.end(), python_frameworks().begin(), python_frameworks().end());
  std::vector<std::string> own_names;
  for (const auto& [kernel, variants] : own_)
    for (const Variant& variant : variants)
      own_names.push_back(variant.name);
  known.insert(known.begin(), own_names.begin(), own_names.end());
  // "mine" stands for the first of mine[BLOCK=8] and mine[BLOCK=16].
  const auto spell = [&](const std::string& name) {
    if (std::ranges::count(known, name) > 0) return name;
    for (const std::string& own : own_names)
      if (lower_case(own).starts_with(lower_case(name) + "[")) return own;
    return match_name("variant", name, known);
  };

  for (const std::string& name : request.variants)
    named_.push_back(spell(name));
  if (!request.baseline.empty()) baseline_ = spell(request.baseline);
}

std::size_t VariantChoice::own_file_count() const {
  std::set<fs::path> files;
  for (const auto& [kernel, variants] : own_)
    for (const Variant& variant : variants)
      files.insert(variant.source);
  return files.size();
}

bool VariantChoice::is_named(const std::string& variant) const {
  return variant == baseline_ || std::ranges::count(named_, variant) > 0;
}

std::vector<Variant> VariantChoice::variants(const Kernel& kernel) const {
  std::vector<Variant> variants;
  for (Variant& variant : kernel.variants()) {
    if (!named_.empty() && !is_named(variant.name)) continue;
    warn_if_stale(kernel, variant);
    if (variant.name == classic_variant)
      variant.built_on_demand =
          request_.compilers.changes_classic() || kernel.original() || may_offload(variant.source);
    // Make builds offload code only for a GPU. It can still be checked on the host.
    if (request_.check_only && !variant.why_skipped.empty() && is_offload_model(variant.name) &&
        is_named(variant.name)) {
      variant.built_on_demand = true;
      variant.why_skipped = "";
    }
    variants.push_back(variant);
  }
  for (const Variant& script : kernel.scripts())
    if (is_named(script.name) && std::ranges::count(variants, script.name, &Variant::name) == 0)
      variants.push_back(script);
  if (const auto own = own_.find(kernel.name()); own != own_.end())
    variants.insert(variants.end(), own->second.begin(), own->second.end());
  for (const std::string& name : named_)
    if (std::ranges::count(variants, name, &Variant::name) == 0) {
      Variant& absent = variants.emplace_back();
      absent.name = name;
      absent.why_skipped = why_absent;
    }
  return variants;
}

std::vector<Variant> VariantChoice::references(const Kernel& kernel,
                                               bool classic_is_too_slow) const {
  std::vector<std::string> names = references_;
  if (classic_is_too_slow)
    names.insert(names.end(), std::begin(parallel_references), std::end(parallel_references));

  const std::vector<Variant> variants = names.empty() ? std::vector<Variant>() : kernel.variants();
  std::vector<Variant> references;
  for (const std::string& name : names) {
    if (name == classic_variant) break;
    const auto variant = std::ranges::find(variants, name, &Variant::name);
    if (variant != variants.end() && variant->usable())
      references.push_back(*variant);
    else if (variant != variants.end() && std::ranges::count(references_, name) > 0)
      warn(name + " cannot be the reference of " + kernel.name() + ": " + variant->why_skipped +
           variant->why_failed);
  }
  references.push_back(kernel.reference());
  return references;
}

std::vector<Variant> quick_variants(const Kernel& kernel) {
  const std::vector<Variant> all = kernel.variants();
  std::vector<Variant> quick;
  for (const char* name : parallel_references)
    if (const auto found = std::ranges::find(all, name, &Variant::name);
        found != all.end() && found->usable())
      quick.push_back(*found);
  std::ranges::stable_sort(quick, {}, [](const Variant& variant) {
    return std::pair(variant.name.ends_with("-simple"), variant.source.extension() == ".cu");
  });
  return quick;
}

bool is_featured(const Variant& variant, const Request& request) {
  if (!request.variants.empty()) return true;
  if (!request.own_files.empty()) return variant.built_on_demand && variant.name != classic_variant;
  return std::ranges::count(backend_folders(), variant.name) > 0 &&
         !ceiling_probe_of(variant.name).empty();
}

}  // namespace polybench
