#include "harness/classic/classic_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/catalog/user_flags.hpp"
#include "harness/sandbox/named_files.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

namespace fs = std::filesystem;

/// Courses reach their copy of the library by a path such as ../../common/polybench.h.
std::string with_our_library(const std::string& text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines)
    for (const char* file : {"polybench.h", "polybench.c", "polybenchUtilFuncts.h"})
      if (trimmed(line).starts_with("#include") &&
          line.find(fmt::format("/{}\"", file)) != std::string::npos)
        line = fmt::format("#include <{}>", file);
  return join(lines, "\n");
}

/// CUDA's and C++'s headers have parameters named N, so they come before a macro of that name.
std::string headers_before_sizes(const fs::path& source) {
  std::string lines = language_of(source) == Language::cuda ? "#include <cuda.h>\n" : "";
  if (language_of(source) == Language::c) return lines;
  for (const std::string& line : split(read_file(source), '\n')) {
    const std::size_t start = line.find('<') + 1;
    if (!trimmed(line).starts_with("#include") || start == 0) continue;
    const std::string name = line.substr(start, line.find('>') - start);
    if (name.find('.') == std::string::npos || name.starts_with("cu") ||
        name.starts_with("thrust/") || name == "cooperative_groups.h")
      lines += fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", name);
  }
  return lines;
}

/// Whether a source is a program or a variant itself, and not a part of one.
bool stands_alone(const std::string& text, const std::string& stem) {
  const std::string code = replaced(text, " (", "(");
  return std::ranges::any_of(
      std::array<std::string, 4>{" main(", "\nmain(", "POLYBENCH_VARIANT",
                                 "kernel_" + replaced(stem, "-", "_") + "("},
      [&](const std::string& mark) { return code.find(mark) != std::string::npos; });
}

/// Smaller numbers are switches, which must keep their values for #if.
bool could_be_size(const std::string& name, const Tokens& text) {
  if (text.empty() || name.starts_with("POLYBENCH_") || name.starts_with('_')) return false;
  if (text.front() == "POLYBENCH_BY_DATASET") return true;
  const auto is_arithmetic = [](const std::string& token) {
    return token.find_first_of("0123456789()+*<") == 0;
  };
  return std::ranges::all_of(text, is_arithmetic) && text != Tokens{"0"} && text != Tokens{"1"};
}

std::optional<Index> plain_number(const Tokens& text) {
  const std::optional<Extent> extent = Extent::of(text);
  return extent && extent->name.empty() ? std::optional(extent->offset) : std::nullopt;
}

fs::path product_of(const Made& made) {
  if (!made.succeeded) throw Refusal(compile_failure(made.messages));
  if (!exists(made.product)) throw Unavailable(read_line(made.product.string() + ".skipped"));
  return made.product;
}

}  // namespace

std::vector<fs::path> companions_of(const fs::path& source) {
  const std::vector<std::string> included = included_names(source);
  std::vector<fs::path> companions;
  std::error_code unreadable;
  for (const fs::path header : included) {
    if (!is_header(header) || header.has_parent_path() || header.stem() == "polybench") continue;
    for (const char* ending : {".cu", ".cpp", ".c"}) {
      const fs::path file = source.parent_path() / fs::path(header).replace_extension(ending);
      if (language_of(file) > language_of(source) || !is_regular_file(file, unreadable) ||
          is_symlink(file, unreadable) || equivalent(file, source, unreadable) ||
          std::ranges::count(included, file.filename().string()) > 0 ||
          stands_alone(read_file(file), file.stem()))
        continue;
      companions.push_back(file);
      break;
    }
  }
  return companions;
}

MakeJob ClassicSource::job(const std::string& product, const Sizes& macros) const {
  MakeJob job = job_for(variant, kernel_folder, compilers);
  job.product = product;
  job.header_folders = header_folders;
  job.text = with_our_library(job.text);
  for (const fs::path& companion : companions_of(variant.source))
    job.text += with_our_library(numbered_text(companion));

  job.settings["ELEMENT_TYPE"] = name_of(type);
  std::string& flags = job.settings["CASE_MACROS"];
  if (!dataset.empty()) flags += fmt::format(" -D{}_DATASET", dataset);
  if (sets_data_type)
    flags += fmt::format(" -DDATA_TYPE={} -DDATA_PRINTF_MODIFIER='\"%0.2f \"'", name_of(type));
  job.settings["SEQUENTIAL"] = is_sequential ? "yes" : "";
  for (const auto& [name, value] : macros)
    job.text.insert(0, fmt::format("#define {} {}\n", name, value));
  job.text.insert(0, headers_before_sizes(variant.source));
  return job;
}

DebugInfo ClassicSource::read_debug_info(const Sizes& macros, const std::string& appendix) const {
  MakeJob describing = job(".info", macros);
  describing.text += appendix;
  return DebugInfo::parse(read_file(product_of(make_cached(describing))));
}

Description ClassicSource::describe(const Sizes& kernel_sizes) const {
  Description description;
  Made made = make_cached(job(".info", {}));
  if (!made.succeeded && !kernel_sizes.empty() && !made.was_stopped) {
    // With an error of its own, the shorter message is the one that the sizes have not muddled.
    if (Made with_sizes = make_cached(job(".info", kernel_sizes));
        with_sizes.succeeded || with_sizes.messages.size() < made.messages.size())
      made = std::move(with_sizes);
    for (const auto& [name, value] : kernel_sizes)
      description.numbers[name] = value;
  }
  description.debug_info = DebugInfo::parse(read_file(product_of(made)));

  const Preprocessed own(read_file(made.product.string() + ".i"));
  for (const auto& [name, text] : own.macros()) {
    // Any other macro that is 1 is a switch.
    const bool is_one_step = text == Tokens{"1"} &&
                             std::ranges::count(kernel_sizes, name, &Sizes::value_type::first) > 0;
    if (could_be_size(name, text) || is_one_step) description.numbers[name] = plain_number(text);
    if (name.ends_with("_DATASET")) description.dataset = name.substr(0, name.rfind('_'));
  }
  if (description.dataset == "POLYBENCH_BY") description.dataset = "LARGE";

  // A macro that is defined as its own name stays in the text.
  MakeJob symbolic = job(".i", {});
  for (const auto& [name, value] : description.numbers)
    symbolic.text.insert(0, fmt::format("#define {0} {0}\n", name));
  const fs::path product = product_of(make_cached(symbolic));
  description.text = Preprocessed(read_file(product));
  description.c99_text = Preprocessed(read_file(product.string() + ".c99"));
  for (const auto& [name, value] : description.numbers)
    if (description.text.defines(name) && description.text.macros().at(name) != Tokens{name})
      description.fixed_numbers[name] = value.value_or(0);
  return description;
}

ClassicSource ClassicSource::transformed() const {
  if (!variant.toolchain || variant.toolchain->transform.empty()) return *this;
  const Toolchain& toolchain = *variant.toolchain;
  MakeJob transforming = job(".made", {});
  std::string& command = transforming.settings["TRANSFORM"] = toolchain.transform;
  command = replaced(command, "{source}", "source" + ending_of(language_of(variant.source)));
  command =
      replaced(replaced(command, "{output}", shell_quoted(toolchain.output)), "{flags}", "\"$@\"");
  transforming.settings["TRANSFORM_FILES"] = toolchain.transform;
  for (const char* mark : {"{source}", "{output}", "{flags}", "&", "|", ";", "<", ">"})
    transforming.settings["TRANSFORM_FILES"] =
        replaced(transforming.settings["TRANSFORM_FILES"], mark, "");
  transforming.settings["TOOL_VERSION"] = toolchain.found_version;

  const Made made = make_cached(transforming);
  ClassicSource output = *this;
  output.variant.source = made.product.parent_path() / toolchain.output;
  if (!made.succeeded || !exists(output.variant.source))
    throw Refusal(compile_failure(
        made.messages,
        fmt::format("{} {}:", toolchain.name,
                    made.succeeded ? "wrote no " + toolchain.output : "has failed on it")));
  output.header_folders.insert(output.header_folders.begin(),
                               fs::absolute(variant.source).parent_path());
  return output;
}

std::string ClassicSource::own_text() const {
  std::string text = read_file(variant.source);
  std::error_code unreadable;
  if (equivalent(fs::absolute(variant.source).parent_path(), kernel_folder, unreadable))
    return text;
  for (const fs::path name : included_names(variant.source))
    if (const fs::path file = variant.source.parent_path() / name;
        is_header(name) && !name.has_parent_path() && is_regular_file(file, unreadable) &&
        !is_symlink(file, unreadable))
      text += "\n" + read_file(file);
  return text;
}

std::string ClassicSource::place(int line) const {
  return fmt::format("{}:{}: ", variant.source.string(), line);
}

}  // namespace polybench
