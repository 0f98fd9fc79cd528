#include "harness/classic/original.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/api/kernel.hpp"

namespace polybench {
namespace {

bool is_square(const Array& array) { return array.rank == 2 && array.shape[0] == array.shape[1]; }

std::function<double(Draw)> rule_for_integers(const Original::Parameter& parameter,
                                              const Sizes& sizes) {
  const auto least = static_cast<Index>(parameter.least);
  const Index most = std::max(parameter.most.at(sizes), least + 1);
  return [=](Draw cell) { return static_cast<double>(cell.integer(least, most)); };
}

/// They have the signs that the program's own inputs have, which may matter to the kernel.
std::function<double(Draw)> rule_for_reals(const Array& array, double least, InputStyle::Kind kind,
                                           double small_factor) {
  const double low = least < 0 ? -1 : 0;
  const Index n = array.shape[0];
  if (kind == InputStyle::away_from_zero) return [](Draw cell) { return cell.uniform(0.5, 1.5); };
  if (kind == InputStyle::small)
    return [=](Draw cell) { return small_factor * cell.uniform(low, 1); };
  if (kind == InputStyle::one_is_large) return [](Draw cell) { return cell.uniform(20, 30); };
  if (kind == InputStyle::plain || !is_square(array))
    return [=](Draw cell) { return cell.uniform(low, 1); };
  return [=](Draw cell) {
    if (cell.i == cell.j) return cell.lift(n);
    if (kind == InputStyle::strong_diagonal) return cell.uniform(low, 1);
    return cell.shared.branch(std::min(cell.i, cell.j))
        .branch(std::max(cell.i, cell.j))
        .uniform(low, 1);
  };
}

/// Any axes after the third are folded into the first.
Array shaped_array(const Original::Parameter& parameter, const std::vector<Index>& extents) {
  Array array;
  array.name = parameter.name;
  array.role = parameter.role;
  array.rank = std::min<int>(extents.size(), 3);
  const std::size_t folded = extents.size() - array.rank;
  for (std::size_t axis = 0; axis < extents.size(); axis++)
    array.shape[axis - std::min(axis, folded)] *= std::max<Index>(extents[axis], 1);
  return array;
}

}  // namespace

Index Formula::at(const Sizes& sizes) const {
  double value = factor;
  for (const auto& [name, offset] : terms)
    value *= std::ranges::find(sizes, name, &Sizes::value_type::first)->second + offset;
  return std::min(value, 0x1p60);
}

Problem Original::define(ElementType case_type, const Sizes& sizes,
                         std::span<void* const> addresses, ScalarSeed scalars,
                         InputStyle style) const {
  Problem problem;
  Index largest_size = 1;
  for (const auto& [name, value] : sizes) {
    const bool counts_steps = std::ranges::count(step_sizes, name) > 0;
    problem.size_rules.push_back({name, 1, counts_steps});
    if (!counts_steps) largest_size = std::max(largest_size, value);
  }

  const auto values = std::make_shared<std::vector<double>>(parameters.size());
  std::vector<void*> arguments;
  for (const Parameter& parameter : parameters) {
    const std::size_t place = arguments.size(), index = problem.arrays.size();
    std::vector<Index> numbers;
    numbers.reserve(parameter.numbers.size());
    for (const Formula& formula : parameter.numbers)
      numbers.push_back(formula.at(sizes));
    arguments.push_back(&(*values)[place]);
    if (parameter.kind == CParameter::integer)
      problem.classic_parameters.push_back({"int", numbers});
    if (parameter.kind == CParameter::real) {
      // Only downwards, since the program's own value may be a limit of stability.
      const double factor = scalars ? Random(*scalars).branch(place).uniform(0.7, 0.95) : 1;
      (*values)[place] = numbers.empty() ? static_cast<float>(factor * parameter.usual)
                                         : static_cast<double>(numbers.front());
      problem.has_varying_scalars = problem.has_varying_scalars || numbers.empty();
      problem.classic_parameters.push_back({"double"});
      problem.scalars.emplace_back(parameter.name, (*values)[place]);
    }
    if (parameter.kind != CParameter::array) continue;

    Array& array = problem.arrays.emplace_back(shaped_array(parameter, numbers));
    array.type = is_real(parameter.type) ? case_type : parameter.type;
    arguments.back() = array.address = addresses.empty() ? nullptr : addresses[index];
    const bool is_plain = style.kind == InputStyle::one_is_large && style.large_array != index;
    array.draw = is_real(array.type)
                     ? rule_for_reals(array, parameter.least,
                                      is_plain ? InputStyle::plain : style.kind, 1.0 / largest_size)
                     : rule_for_integers(parameter, sizes);
    if (is_square(array) &&
        (style.kind == InputStyle::strong_diagonal || style.kind == InputStyle::symmetric))
      array.parts = {{"below the diagonal", below_diagonal},
                     {"the diagonal", on_diagonal},
                     {"above the diagonal", above_diagonal}};
    problem.classic_parameters.push_back({"void*", numbers, index});
    problem.compulsory_bytes += (array.role == Role::in_out ? 2
                                 : array.role == Role::in   ? 1
                                                            : 0) *
                                array.elements() * size_of(array.type);
  }
  problem.call_classic = [values, arguments](ClassicKernel kernel) {
    reinterpret_cast<void (*)(void* const*)>(kernel)(arguments.data());
  };
  return problem;
}

std::vector<InputStyle> Original::input_styles() const {
  if (!is_real(type)) return {{}};
  std::vector<InputStyle> styles = {{InputStyle::plain},
                                    {InputStyle::strong_diagonal},
                                    {InputStyle::away_from_zero},
                                    {InputStyle::symmetric},
                                    {InputStyle::small}};
  const std::size_t arrays = std::ranges::count(parameters, CParameter::array, &Parameter::kind);
  for (std::size_t array = 0; arrays > 1 && array < arrays; array++)
    styles.push_back({InputStyle::one_is_large, array});
  return styles;
}

std::string Original::argument_text(const ClassicParameter& parameter, std::size_t place) {
  return fmt::format("{}polybench_arguments[{}]", parameter.array ? "" : "*(double*)", place);
}

std::optional<ElementType> element_type_named(const std::string& name) {
  if (name == "unsigned int") return ElementType::int32;
  if (name.ends_with("char")) return ElementType::byte;
  for (const ElementType type : case_types)
    if (name == name_of(type)) return type;
  return std::nullopt;
}

}  // namespace polybench
