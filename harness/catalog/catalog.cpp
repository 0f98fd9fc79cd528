#include "harness/catalog/catalog.hpp"

#include <algorithm>
#include <set>

#include "harness/catalog/offload.hpp"
#include "harness/catalog/python_variant.hpp"
#include "harness/classic/original_study.hpp"
#include "harness/results/columns.hpp"
#include "harness/support/files.hpp"
#include "harness/support/module.hpp"
#include "harness/support/text.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

// As deep as make looks: linear-algebra/kernels/atax.
constexpr int deepest_kernel = 3;

void find_kernels(const fs::path& folder, int depth, std::vector<Kernel>& found) {
  const fs::path whole = Folders::of_this_program().source / folder;
  if (depth >= 2 && fs::exists(whole / "problem.hpp") && fs::exists(whole / "Makefile")) {
    found.emplace_back(folder);
  } else if (depth < deepest_kernel &&
             !fs::exists(whole / "source-folder")) {  // not a build folder
    for (const auto& entry : fs::directory_iterator(whole))
      if (entry.is_directory() && !entry.path().filename().string().starts_with('.'))
        find_kernels(folder / entry.path().filename(), depth + 1, found);
  }
}

/// "linear-algebra/blas/gemm" answers to gemm, blas, linear-algebra and both longer paths.
std::set<std::string> names_of(const Kernel& kernel) {
  std::set<std::string> names;
  fs::path so_far;
  for (const fs::path& level : kernel.folder())
    names.insert({level.string(), (so_far /= level).string()});
  return names;
}

bool is_yardstick(const std::string& name) {
  return name == "blas" || name == "cublas" || name == "mkl";
}

auto display_order(const Variant& variant) {
  const int rank = variant.name.ends_with("-simple") ? 0 : is_yardstick(variant.name) ? 2 : 1;
  const int place = variant.name == "opencl"              ? 4
                    : variant.source.extension() == ".cu" ? 3
                    : variant.name == openacc             ? 2
                                                          : variant.name == openmp_target;
  return std::tuple(variant.name != classic_variant, place, rank, variant.name);
}

bool is_variant(const fs::path& file, const Kernel& kernel) {
  if (file.filename().string().starts_with('.') || !fs::is_regular_file(file)) return false;
  if (file.extension() != ".c") return file.extension() == ".cpp" || file.extension() == ".cu";
  return file.stem() != kernel.name() &&
         read_file(file).find(kernel.classic_function()) != std::string::npos;
}

/// As in make/kernels.mk: make cannot spell other names, nor tell where a user's directives run.
bool is_built_by_make(const fs::path& file) {
  if (!is_built_in(file) && may_offload(file)) return false;
  return file.extension() != ".c" && std::ranges::all_of(file.filename().string(), [](char c) {
           return is_word_character(c) || c == '.' || c == '-';
         });
}

Variant built_variant(std::string name, fs::path source, fs::path module) {
  Variant variant;
  variant.name = std::move(name);
  variant.source = std::move(source);
  variant.module = std::move(module);
  variant.is_classic = variant.source.extension() == ".c";
  variant.inspect_module();
  return variant;
}

}  // namespace

Language language_of(const fs::path& file) {
  const std::string ending = lower_case(file.extension().string());
  // To gcc, .C is C++. From Windows it is mostly C.
  if (file.extension() == ".C" && read_file(file).find("POLYBENCH_VARIANT") != std::string::npos)
    return Language::cpp;
  if (ending == ".cpp" || ending == ".cc" || ending == ".cxx" || ending == ".c++")
    return Language::cpp;
  if (ending == ".py") return Language::python;
  return ending == ".c" ? Language::c : ending == ".cu" ? Language::cuda : Language::none;
}

std::string ending_of(Language language) {
  return language == Language::c ? ".c" : language == Language::cuda ? ".cu" : ".cpp";
}

bool is_classic_program(const fs::path& file) {
  if (language_of(file) == Language::python) return false;
  const std::string text = read_file(file);
  const auto mentions = [&](const char* word) { return text.find(word) != std::string::npos; };
  return language_of(file) == Language::c ||
         !(mentions("POLYBENCH_VARIANT") || mentions("problem.hpp") || mentions("/variant.") ||
           !mentions("("));
}

const Folders& Folders::of_this_program() {
  static const Folders folders = [] {
    const fs::path build = fs::read_symlink("/proc/self/exe").parent_path();
    const std::string way_to_source = read_line(build / "source-folder");
    if (way_to_source.empty())
      throw UsageError("this program must stay in the folder where make built it");
    return Folders{fs::canonical(build / way_to_source), build};
  }();
  return folders;
}

fs::path Folders::backend_module(const std::string& backend) const {
  return build / "backends" / (backend + ".so");
}

void Variant::inspect_module() {
  if (!fs::exists(module)) {
    // Make leaves the reason beside each module that it does not build.
    if (const std::string failed = module.string() + ".failed"; fs::exists(failed))
      why_failed = compile_failure(read_file(failed));
    else
      why_skipped = read_line(module.string() + ".skipped");
    if (usable()) why_skipped = "not built: run make";
    return;
  }
  try {
    manifest = read_manifest(module);
    compiled_with = read_line(module.string() + ".command");
    compiled_with.erase(std::min(compiled_with.size(), compiled_with.rfind(" #")));
  } catch (const std::runtime_error& error) {
    why_failed = error.what();
  }
}

Kernel::Kernel(fs::path folder) : folder_(std::move(folder)), name_(folder_.filename()) {}

Kernel::Kernel(const Original& original)
    : name_(as_utf8(original.source.filename())), original_(std::make_shared<Original>(original)) {}

fs::path Kernel::source_file(const std::string& file) const {
  return Folders::of_this_program().source / folder_ / file;
}

fs::path Kernel::built_file(const std::string& file) const {
  return Folders::of_this_program().build / folder_ / file;
}

ClassicHeader Kernel::header() const {
  if (!original_) return read_classic_header(source_file(name_ + ".h"));
  ClassicHeader header{original_->type, {}};
  header.datasets.fill(original_->datasets.at(""));
  return header;
}

std::string Kernel::classic_function() const {
  return original_ ? original_->entry : "kernel_" + replaced(name_, "-", "_");
}

std::vector<Variant> Kernel::variants() const {
  if (original_) return {reference()};
  std::vector variants = {
      built_variant(classic_variant, source_file(name_ + ".c"), built_file("seq.so"))};
  for (const fs::path& file : fs::directory_iterator(source_file("")))
    if (is_variant(file, *this)) {
      Variant& variant = variants.emplace_back(
          built_variant(file.stem(), file, built_file(file.filename().string() + ".so")));
      variant.built_on_demand = !is_built_by_make(file);
      if (variant.built_on_demand) variant.why_skipped = "";
      if (!is_built_in(file)) variant.origin = Origin::kernel_folder;
    }
  // mine.cpp beside mine.cu: each goes by its whole file name.
  std::multiset<std::string> stems;
  for (const Variant& variant : variants)
    stems.insert(lower_case(variant.name));
  for (Variant& variant : std::span(variants).subspan(1))
    if (stems.count(lower_case(variant.name)) > 1) variant.name = variant.source.filename();
  std::ranges::sort(variants, {}, display_order);
  return variants;
}

std::vector<Variant> Kernel::scripts() const {
  std::vector<Variant> scripts;
  for (const std::string& framework : original_ ? std::vector<std::string>() : python_frameworks())
    if (const fs::path file = examples_in(framework) / (name_ + ".py"); exists(file)) {
      Variant& script = scripts.emplace_back();
      script.name = framework;
      script.source = file;
      script.built_on_demand = true;
    }
  return scripts;
}

Variant Kernel::reference() const {
  if (original_) return variant_of_original(original_->source);
  return built_variant(classic_variant, source_file(name_ + ".c"), built_file("reference.so"));
}

bool Kernel::is_built() const {
  return original_ || (fs::exists(problem_module()) && fs::exists(built_file("reference.so")));
}

const KernelModule& Kernel::module() const {
  if (!module_) module_ = &Module(problem_module()).get<const KernelModule>("polybench_kernel");
  return *module_;
}

bool Kernel::has_type(ElementType type) const {
  if (is_built() && !original_) return (module().types & static_cast<unsigned>(type)) != 0;
  return (type == ElementType::int32) == (header().default_type == ElementType::int32);
}

Problem Kernel::define(ElementType type, const Sizes& sizes) const {
  return original_ ? original_->define(type, sizes, {}, {}) : module().define(type, sizes, {}, {});
}

std::string compile_failure(const std::string& messages, std::string heading) {
  // The first errors are the ones to mend.
  constexpr std::size_t most_bytes = 4000;
  std::string reason = std::move(heading);
  bool is_in_trail = false;
  for (const std::string& line : split(trimmed(messages), '\n')) {
    if (reason.size() > most_bytes) return reason + "\n[and more]";
    const auto has = [&](const char* words) { return line.find(words) != std::string::npos; };
    // The way by which POLYBENCH_VARIANT came to call the user's template tells the user nothing.
    const bool is_ours = line.starts_with("./harness/") || has("PolybenchEntry");
    const bool is_step = has("   required from") || has("note: in instantiation of");
    is_in_trail = (is_step && is_ours) ||
                  (is_in_trail && (line.starts_with(' ') || has("   required from here")));
    if (!line.starts_with("make: ***") && !is_in_trail && !has(": In instantiation of"))
      reason += "\n" + line.substr(0, most_bytes);
  }
  return reason;
}

bool is_built_in(const fs::path& file) {
  const std::string name = file.stem();
  const std::string backend = name.substr(0, name.rfind("-simple"));
  return file.extension() != ".c" && (is_yardstick(name) || is_offload_model(name) ||
                                      (std::ranges::count(backend_folders(), backend) > 0 &&
                                       (name == backend || name == backend + "-simple")));
}

const std::vector<std::string>& backend_folders() {
  static const std::vector<std::string> names = [] {
    std::set<std::string> found;
    for (const fs::path& folder : fs::directory_iterator(Folders::of_this_program().source))
      for (const char* file : {"backend.cpp", "backend.cu"})
        if (std::error_code unreadable; exists(folder / file, unreadable))
          found.insert(folder.filename());
    return std::vector(found.begin(), found.end());
  }();
  return names;
}

fs::path ceiling_probe_of(const std::string& backend) {
  for (const char* name : {"ceilings.cpp", "ceilings.cu"})
    if (const fs::path file = fs::path(backend) / name;
        exists(Folders::of_this_program().source / file))
      return file;
  return {};
}

std::vector<Kernel> all_kernels() {
  std::vector<Kernel> kernels;
  find_kernels("", 0, kernels);
  std::ranges::sort(kernels, {}, &Kernel::folder);
  return kernels;
}

std::vector<Kernel> select_kernels(const std::vector<std::string>& names) {
  std::vector<Kernel> kernels = all_kernels();
  if (names.empty()) return kernels;

  std::set<std::string> known;
  for (const Kernel& kernel : kernels)
    known.merge(names_of(kernel));

  std::vector<Kernel> selected;
  for (std::string name : names) {
    if (name.ends_with('/')) name.pop_back();  // as the shell completes a folder
    name = match_name("kernel or category", name, {known.begin(), known.end()});
    for (const Kernel& kernel : kernels)
      if (names_of(kernel).contains(name) &&
          std::ranges::count(selected, kernel.name(), &Kernel::name) == 0)
        selected.push_back(kernel);
  }
  return selected;
}

}  // namespace polybench
