#include "harness/classic/classic_copy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/catalog/offload.hpp"
#include "harness/classic/baked_sizes.hpp"
#include "harness/classic/entry.hpp"
#include "harness/classic/original.hpp"
#include "harness/support/text.hpp"

namespace polybench {
namespace {

Index value_in(const Sizes& sizes, const Extent& extent) {
  const auto size = std::ranges::find(sizes, extent.name, &Sizes::value_type::first);
  return extent.offset + (size == sizes.end() ? 0 : size->second);
}

bool has_token_that_starts(const Tokens& code, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(code, [&](const std::string& token) {
    return std::ranges::any_of(starts,
                               [&](std::string_view start) { return token.starts_with(start); });
  });
}

/// PolyBench 4 added SCALAR_VAL to the headers of its real kernels.
std::string advice_for(const Kernel& kernel, const Description& description) {
  if (kernel.original()) return "";
  const Preprocessed& text = description.text;
  const bool is_of_integers =
      text.defines("DATA_TYPE") && holds(text.macros().at("DATA_TYPE"), "int");
  if (text.defines("DATA_PRINTF_MODIFIER") && !text.defines("SCALAR_VAL") && !is_of_integers)
    return "It looks like PolyBench 3.2, which defines many kernels in another way than we do. To "
           "check it against its own unedited program, add --original FILE.c";
  return fmt::format(
      "If it is a copy of another program than our {}.c, check it against that one with --original "
      "FILE.c",
      kernel.name());
}

}  // namespace

ClassicCopy::ClassicCopy(Kernel kernel, ClassicSource source, const Wishes& wishes)
    : kernel_(std::move(kernel)), source_(std::move(source)) {
  const Signature signature = Signature::of(kernel_, source_.type);
  const Sizes smallest = kernel_.header().datasets.front();
  if (!source_.is_sequential) source_.variant.offload_model = offload_model_of(source_.job("", {}));
  Description description = source_.describe(smallest);
  source_.variant.advice =
      source_.variant.origin == Origin::given ? advice_for(kernel_, description) : "";
  try {
    bind(description, signature, wishes.entry);
    if (type_ != source_.type && wishes.insists_on_type && description.text.defines("DATA_TYPE")) {
      source_.sets_data_type = true;
      description = source_.describe(smallest);
      bind(description, signature, wishes.entry);
    }
  } catch (const Refusal& refusal) {
    const std::string& advice = source_.variant.advice;
    const std::string cause = refusal.what();
    if (!advice.starts_with("It looks") || cause.find("--entry") != std::string::npos) throw;
    throw Refusal(cause + ". " + advice);
  }

  baked_ = baked_sizes(description, binding_, signature, wishes.likely);
  for (const auto& [macro, value] : description.numbers) {
    if (description.fixed_numbers.contains(macro)) continue;
    if (binding_.meanings.contains(macro))
      size_macros_.push_back(macro);
    else if (value)
      other_numbers_.emplace_back(macro, *value);
  }
  const auto is_outside_main = [&](const std::string& macro) {
    return description.c99_text.uses_outside_main(macro);
  };
  // The description then shows only the branch for sizes of 0.
  const std::string own_text = source_.own_text();
  const bool has_branches = branches_on(own_text, size_macros_);
  takes_run_time_sizes_ = !has_branches && baked_.empty() && ties().empty() &&
                          !kernel_.original() &&
                          language_of(source_.variant.source) == Language::c &&
                          std::ranges::none_of(size_macros_, is_outside_main);

  const Tokens code = description.text.code_reached_from(binding_.function);
  uses_openmp_ = description.text.has_pragma("omp") || has_token_that_starts(code, {"omp_"}) ||
                 (has_branches && own_text.find("pragma omp") != std::string::npos);
  launches_kernels_ = launches_kernels(description, binding_.function);
  copies_arrays_ = has_token_that_starts(
      code, {"cudaMemcpy", "cudaMallocManaged", "cudaHostRegister", "cublasSet", "thrust"});
  extents_ = declared_extents(description.text, binding_);
  run_time_extents_ = declared_extents(description.c99_text, binding_);
}

void ClassicCopy::bind(const Description& description, const Signature& signature,
                       const std::string& entry) {
  const auto fits = [&](const CFunction& function) {
    try {
      Binding::of(function, signature, description, source_);
      return true;
    } catch (const Refusal&) {
      return false;
    }
  };
  const std::string usual = kernel_.classic_function();
  std::vector<const CFunction*> entries = {description.debug_info.find(entry)};
  if (!entries.front()) entries = possible_entries(description, usual, fits);
  if (!entry.empty() && !description.debug_info.find(entry) && !description.debug_info.find(usual))
    throw Refusal(fmt::format("it has no function {}, which --entry names", entry));
  if (entries.empty() && launches_kernels(description, "main"))
    throw Refusal(
        fmt::format("its main launches the kernels itself. Move the allocations, copies and "
                    "launches into a function {}({}), which takes the host's arrays",
                    usual, signature.names()));
  if (entries.empty())
    throw Refusal(fmt::format(
        "it has no function {}. If its function has another name, give that with --entry", usual));
  if (entries.size() > 1)
    throw Refusal(
        fmt::format("it has several functions that could be the kernel: {}. Name one with --entry",
                    names_of(entries)));
  binding_ = Binding::of(*entries.front(), signature, description, source_);
  find_type(signature);
  // A tool writes out the type with which it has read the program, and leaves DATA_TYPE in the
  // rest.
  const Tokens code = description.text.code_reached_from(binding_.function);
  const auto takes_size_of = [&](ElementType type) {
    return !std::ranges::search(code, Tokens{"sizeof", "(", name_of(type), ")"}).empty();
  };
  const ElementType other =
      type_ == ElementType::float32 ? ElementType::float64 : ElementType::float32;
  if (is_real(type_) && description.text.defines("SCALAR_VAL") && takes_size_of(other) &&
      !takes_size_of(type_) && (holds(code, "cudaMemcpy") || !holds(code, name_of(type_))))
    type_ = other;
}

void ClassicCopy::find_type(const Signature& signature) {
  std::optional<ElementType> found;
  for (const auto& [parameter, slot, extents] : binding_.arguments) {
    if (parameter.kind != CParameter::array || !slot) continue;
    const ElementType wanted = signature.slots[*slot].type;
    const std::optional<ElementType> own = element_type_named(parameter.type);
    const bool is_of_case = wanted == source_.type && is_real(wanted);
    if (is_of_case && own && is_real(*own) && !found) found = own;
    if (own != (is_of_case ? found : wanted) || !own)
      throw Refusal(fmt::format("{}the array {} of {} holds {}, where the kernel has {}",
                                source_.place(parameter.line), parameter.name, binding_.function,
                                parameter.type,
                                name_of(is_of_case ? found.value_or(wanted) : wanted)));
  }
  type_ = found.value_or(source_.type);
}

bool ClassicCopy::fits(const Sizes& sizes) const {
  const auto is_right = [&](const auto& size) {
    return size.second == unknown_size || std::ranges::count(sizes, size) > 0;
  };
  const auto is_equal = [&](const auto& tie) {
    return value_in(sizes, {tie.first}) == value_in(sizes, {tie.second});
  };
  return std::ranges::all_of(baked_, is_right) && std::ranges::all_of(ties(), is_equal);
}

Manifest ClassicCopy::manifest() const {
  const bool has_threads = uses_openmp_ && !source_.is_sequential;
  return {launches_kernels_ ? "cuda"
          : has_threads     ? "openmp"
                            : "seq",
          static_cast<unsigned>(type_), true, launches_kernels_ && copies_arrays_};
}

/// An array is passed in the shape that the kernel has, so that the compiler checks it too. One
/// that the kernel lacks is added to the `locals`.
std::string ClassicCopy::argument_text(const Binding::Argument& argument, const Problem& problem,
                                       const std::optional<Sizes>& sizes,
                                       std::string& locals) const {
  const auto text_of = [&](const Extent& extent) {
    if (sizes || extent.name.empty())
      return std::to_string(value_in(sizes.value_or(Sizes()), extent));
    return fmt::format("(polybench_size_{} + {})", extent.name, extent.offset);
  };
  std::vector<std::string> numbers(argument.extents.size());
  std::ranges::transform(argument.extents, numbers.begin(), text_of);
  std::string value = argument.slot ? fmt::format("polybench_argument{}", *argument.slot) : "";
  if (argument.slot && sizes)
    for (const Index number : problem.classic_parameters[*argument.slot].numbers)
      numbers.push_back(std::to_string(number));

  const CParameter& parameter = argument.parameter;
  if (parameter.kind != CParameter::array) return numbers.empty() ? value : numbers.front();
  if (!argument.slot) {
    value = "polybench_own_" + parameter.name;
    locals += fmt::format("  POLYBENCH_SCRATCH({}, sizeof({}) * {});\n", value, parameter.type,
                          join(numbers, " * "));
  }
  if (!sizes) return value;
  numbers.erase(numbers.begin());
  return parameter.rank() == 1
             ? fmt::format("({}*){}", parameter.type, value)
             : fmt::format("({} (*)[{}]){}", parameter.type, join(numbers, "]["), value);
}

Variant ClassicCopy::build(const std::optional<Sizes>& sizes) const {
  Sizes macros = other_numbers_;
  for (const std::string& macro : size_macros_)
    macros.emplace_back(macro, value_in(sizes.value_or(kernel_.header().datasets.front()),
                                        binding_.meanings.at(macro)));
  MakeJob job = source_.job(".so", macros);
  if (!sizes) job.settings["CASE_MACROS"] += " -DPOLYBENCH_USE_C99_PROTO";
  if (source_.variant.offload_model == openacc)
    job.text = with_whole_arrays(job.text, binding_.function, sizes ? extents_ : run_time_extents_);

  const Problem problem = kernel_.define(type_, sizes.value_or(kernel_.header().datasets.front()));
  const Signature signature = sizes ? Signature() : Signature::of(kernel_, type_);
  std::vector<std::string> parameters, arguments;
  std::string locals;
  for (const ClassicParameter& parameter : problem.classic_parameters) {
    const std::size_t place = parameters.size();
    parameters.push_back(fmt::format("{} polybench_argument{}", parameter.type, place));
    if (kernel_.original())
      locals += fmt::format("  __attribute__((unused)) {} = {};\n", parameters.back(),
                            Original::argument_text(parameter, place));
    if (sizes || signature.slots[place].kind != CParameter::integer) continue;
    if (const std::optional<Extent>& size = signature.slots[place].extents.front();
        size && !size->name.empty())
      locals += fmt::format("  const int polybench_size_{} = polybench_argument{} - {};\n",
                            size->name, place, size->offset);
  }
  for (const Binding::Argument& argument : binding_.arguments)
    arguments.push_back(argument_text(argument, problem, sizes, locals));
  job.text += fmt::format(
      "#line 1 \"the call of {0}\"\nPOLYBENCH_ENTRY({1}) {{\n{2}  {0}({3});\n}}\n",
      binding_.function, kernel_.original() ? Original::entry_parameters : join(parameters), locals,
      join(arguments));

  job.settings["BACKEND"] = launches_kernels_ ? "cuda" : "";
  job.settings["OPENMP"] = uses_openmp_ ? "yes" : "";
  if (manifest().keeps_host_arrays) job.settings["CASE_MACROS"] += " -DPOLYBENCH_HOST_ARRAYS";
  Variant built = source_.variant;
  build_module(built, job);
  if (binding_.function != kernel_.classic_function()) built.entry = binding_.function;
  return built;
}

}  // namespace polybench
