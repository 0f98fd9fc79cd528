// The words in which a kernel's problem.hpp defines its problem.
#pragma once

#include <limits>
#include <stdexcept>

#include "harness/api/kernel.hpp"
#include "harness/api/problem.hpp"

namespace polybench {

/// A view of a newly declared array, on which further facts about the array can be chained.
template <class View> class Declared : public View {
 public:
  Declared(View view, Problem& problem)
      : View(view), problem_(&problem), position_(problem.arrays.size() - 1) {}

  /// Replaces the default input, which is uniform in [−1, 1).
  Declared drawn(std::function<double(Draw)> rule) {
    array().draw = std::move(rule);
    return *this;
  }

  /// Multiplies the default input.
  Declared scaled(double factor) {
    return drawn([=](Draw cell) { return factor * cell.uniform(); });
  }

  /// Judges these cells on their own scale. Cells of an in/out array that are in no part must come
  /// back unchanged.
  Declared judged(std::string name, std::function<bool(Cell)> contains) {
    array().parts.push_back({std::move(name), std::move(contains)});
    return *this;
  }

  /// The usual size of a value in the part named last, or else in the array. Errors are never taken
  /// relative to less, since the few values of a tiny case can all be near zero by chance.
  Declared typically(double magnitude) {
    (array().parts.empty() ? array().typical_magnitude : array().parts.back().typical_magnitude) =
        magnitude;
    return *this;
  }

  /// Cells that are in no part may hold anything afterwards.
  Declared rest_is_free() {
    array().rest_is_free = true;
    return *this;
  }

  std::size_t position() const { return position_; }

 private:
  Array& array() { return problem_->arrays[position_]; }

  Problem* problem_;
  std::size_t position_;
};

template <class T> class ProblemBuilder {
 public:
  static constexpr double epsilon = std::numeric_limits<T>::epsilon();

  ProblemBuilder(const Sizes& sizes, std::span<void* const> addresses, ScalarSeed scalars)
      : sizes_(sizes), addresses_(addresses) {
    if (scalars) next_scalar_.emplace(*scalars);
  }

  // Sizes, by their names in the classic header.
  Index size(const std::string& name, Index least = 1) { return look_up({name, least, false}); }
  Index steps(const std::string& name) { return look_up({name, 1, true}); }

  /// A scalar such as alpha. It is `usual` in a case's first input set, and between `low` and
  /// `high` in the others. The tolerance must hold for all these values.
  T scalar(const char* name, double usual, double low, double high) {
    problem_.has_varying_scalars = true;
    T value = usual;
    if (next_scalar_) {
      next_scalar_ = next_scalar_->branch(0);
      // A float case and its reference in double must get the same value.
      value = static_cast<float>(next_scalar_->uniform(low, high));
    }
    problem_.scalars.emplace_back(name, value);
    return value;
  }

  // Arrays, with one to three extents. Scratch arrays exist only for the classic kernel.
  auto in(const char* name, auto... shape) { return declare<const T>(name, Role::in, shape...); }
  auto out(const char* name, auto... shape) { return declare<T>(name, Role::out, shape...); }
  auto in_out(const char* name, auto... shape) { return declare<T>(name, Role::in_out, shape...); }
  auto in_scratch(const char* name, auto... shape) {
    return declare<T>(name, Role::in_scratch, shape...);
  }
  auto scratch(const char* name, auto... shape) {
    return declare<T>(name, Role::scratch, shape...);
  }
  auto in_bytes(const char* name, auto... shape) {
    return declare<const char>(name, Role::in, shape...);
  }

  /// The arguments of the classic kernel function, in its order: sizes, scalars of type T, arrays.
  template <class... Arguments> void classic_call(Arguments... arguments) {
    problem_.classic_parameters = {parameter(arguments)...};
    problem_.call_classic = [=](ClassicKernel kernel) {
      reinterpret_cast<void (*)(decltype(pass(arguments))...)>(kernel)(pass(arguments)...);
    };
  }

  /// The useful arithmetic, the same for every variant.
  void operations(double count) { problem_.operations = count; }

  /// For a kernel that is no product of matrices or vectors: how many additions, multiplications
  /// and multiply-adds do the operations. Its limit is then that of the ordinary arithmetic units.
  void instructions(double count) { problem_.instructions = count; }

  /// The elements that must cross the memory bus. By default every input is read once and every
  /// output written once.
  void elements_moved(double count) { problem_.compulsory_bytes = count * sizeof(T); }

  /// The largest error allowed, in units of T's epsilon. Integers are always compared exactly.
  void tolerance(double epsilons) { problem_.tolerance = epsilons * epsilon; }

  /// Skips the case: rounding noise alone would hide a fault.
  void uncheckable(std::string reason) { problem_.why_uncheckable = std::move(reason); }

  /// Roughly the classic loop nest's operations a second on large arrays. It only decides timeouts,
  /// and when a parallel variant takes over as the reference.
  void classic_rate(double rate) { problem_.classic_operations_per_second = rate; }

  /// A digest of the classic kernel's output on a fixed case, so that a nest edited into another
  /// computation cannot become the reference. `polybench list --fingerprints` prints it.
  void fingerprint(double value) { problem_.fingerprint = value; }

  // A matrix before and after the run, as a factor of an identity.
  static Product before(const auto& matrix, Factor::Reading reading = {}) {
    return {1, {{matrix.position(), false, std::move(reading)}}};
  }
  static Product after(const auto& matrix, Factor::Reading reading = {}) {
    return {1, {{matrix.position(), true, std::move(reading)}}};
  }

  /// Lets the kernel have variants on ranks: their product of outputs must equal this sum.
  template <class... Products> void satisfies(Product of_outputs, Products... of_inputs) {
    problem_.identity = {std::move(of_outputs), {std::move(of_inputs)...}};
  }

  template <class Views> Problem finish(const Views& views) && {
    static_assert(std::is_trivially_copyable_v<Views>, "a problem holds only views and scalars");
    problem_.views = std::make_shared<Views>(views);
    if (problem_.compulsory_bytes == 0)
      for (const Array& array : problem_.arrays) {
        const int passes = int{array.has_input()} + int{array.is_output()};
        problem_.compulsory_bytes += passes * array.elements() * size_of(array.type);
      }
    return std::move(problem_);
  }

 private:
  Index look_up(const SizeRule& rule) {
    problem_.size_rules.push_back(rule);
    for (const auto& [name, value] : sizes_)
      if (name == rule.name) return value;
    throw std::runtime_error("problem.hpp uses the size " + rule.name +
                             ", which the classic header does not define");
  }

  template <class Element, class... Shape>
  auto declare(const char* name, Role role, Shape... shape) {
    constexpr int rank = sizeof...(shape);
    using View = std::conditional_t<rank == 1, Vector<Element>,
                                    std::conditional_t<rank == 2, Matrix<Element>, Cube<Element>>>;
    void* address = addresses_.empty() ? nullptr : addresses_[problem_.arrays.size()];
    Array& array = problem_.arrays.emplace_back();
    array.name = name;
    array.role = role;
    array.type = element_type_of<std::remove_const_t<Element>>();
    array.rank = rank;
    array.address = address;
    int axis = 0;
    ((array.shape[axis++] = shape), ...);
    array.draw = [](Draw cell) { return cell.uniform(); };
    return Declared<View>(View(static_cast<Element*>(address), shape...), problem_);
  }

  static int pass(Index size) { return static_cast<int>(size); }
  static T pass(T scalar) { return scalar; }
  template <class View> static const void* pass(const Declared<View>& view) { return view.data(); }

  static ClassicParameter parameter(Index size) { return {"int", {size}}; }
  static ClassicParameter parameter(T) { return {name_of(element_type_of<T>())}; }
  template <class View> ClassicParameter parameter(const Declared<View>& view) const {
    const Array& array = problem_.arrays[view.position()];
    return {"void*", {array.shape.begin(), array.shape.begin() + array.rank}, view.position()};
  }

  const Sizes& sizes_;
  std::span<void* const> addresses_;
  std::optional<Random> next_scalar_;
  Problem problem_;
};

}  // namespace polybench

template <class T> class Definition : public polybench::ProblemBuilder<T> {
  using polybench::ProblemBuilder<T>::ProblemBuilder;
};
