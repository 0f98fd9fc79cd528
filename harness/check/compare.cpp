#include "harness/check/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "harness/check/poison.hpp"

namespace polybench {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::string cell_name(const Array& array, Index flat) {
  const Cell cell = array.cell_at(flat);
  const Index indices[] = {cell.i, cell.j, cell.k};
  std::string name = array.name;
  for (int axis = 0; axis < array.rank; axis++)
    name += fmt::format("[{}]", indices[axis]);
  return name;
}

template <class T> bool same_bits(T a, T b) {
  using Bytes = std::array<std::byte, sizeof(T)>;
  return std::bit_cast<Bytes>(a) == std::bit_cast<Bytes>(b);
}

template <class T> bool is_poison(T value) {
  constexpr auto pattern = poison_pattern(element_type_of<T>());
  return same_bits(value, std::bit_cast<std::array<T, 8 / sizeof(T)>>(pattern)[0]);
}

template <class T> class OutputComparison {
 public:
  OutputComparison(const Array& array, const ArrayReader& read, const double* reference,
                   const T* input)
      : array_(array), read_(read), reference_(reference), input_(input) {
    for (const Part& part : array.parts)
      parts_.push_back({std::max(part.typical_magnitude, array.typical_magnitude)});
    if (parts_.empty()) parts_.push_back({array.typical_magnitude});
  }

  Verdict judge(double tolerance) {
    Verdict verdict;
    each_cell([&](Index flat, int part, T value) {
      verdict.cells_compared++;
      if (part == no_part) {
        if (!same_bits(value, input_[flat])) verdict.error = infinity;
        return;
      }
      parts_[part].scale = std::max(parts_[part].scale, std::abs(reference_[flat]));
      parts_[part].difference = std::max(parts_[part].difference, difference(flat, value));
    });
    for (const Extremes& part : parts_) {
      verdict.error = std::max(verdict.error, relative(part.difference, part));
      verdict.leeway = std::min(verdict.leeway, tolerance * part.scale - part.difference);
    }
    if (verdict.error > tolerance) verdict.fault = describe_fault(tolerance);
    return verdict;
  }

 private:
  struct Extremes {
    double scale = 0, difference = 0;
  };

  /// Visits the judged cells, and with `no_part` those that must not change.
  void each_cell(auto visit) const {
    const bool rest_must_stay = array_.has_input() && !array_.rest_is_free;
    Cell cell;
    for (Index first = 0; first < array_.size(); first += elements_per_read) {
      const Index count = std::min(elements_per_read, array_.size() - first);
      const T* values = reinterpret_cast<const T*>(read_(first, count));
      for (Index at = 0; at < count; at++, array_.advance(cell))
        if (const int part = array_.part_of(cell); part != no_part || rest_must_stay)
          visit(first + at, part, values[at]);
    }
  }

  double difference(Index flat, T value) const {
    const double difference = std::abs(value - reference_[flat]);
    return std::isfinite(difference) ? difference : infinity;
  }

  static double relative(double difference, const Extremes& part) {
    return difference == 0 || difference == infinity ? difference : difference / part.scale;
  }

  std::string describe_fault(double tolerance) const {
    std::string first_fault;
    Index cells = 0, wrong = 0, touched = 0;
    each_cell([&](Index flat, int part, T value) {
      const bool untouched = array_.has_input() ? same_bits(value, input_[flat]) : is_poison(value);
      cells++;
      touched += untouched ? 0 : 1;
      if (part == no_part ? untouched
                          : relative(difference(flat, value), parts_[part]) <= tolerance)
        return;
      if (wrong++ > 0) return;
      const std::string name = cell_name(array_, flat);
      if (part == no_part)
        first_fault = fmt::format("{} must stay {} but is {}", name, input_[flat], value);
      else if (untouched && !array_.has_input())
        first_fault = fmt::format("{} was never written and should be {}", name, reference_[flat]);
      else
        first_fault = fmt::format("{} is {} but should be {}", name, value, reference_[flat]);
    });
    if (touched == 0) return fmt::format("it did nothing to {}: {}", array_.name, first_fault);
    return fmt::format("{} ({} of {} cells wrong)", first_fault, wrong, cells);
  }

  const Array& array_;
  const ArrayReader& read_;
  const double* reference_;
  const T* input_;
  std::vector<Extremes> parts_;
};

}  // namespace

void Verdict::add(const Verdict& other) {
  error = std::max(error, other.error);
  leeway = std::min(leeway, other.leeway);
  cells_compared += other.cells_compared;
  if (fault.empty()) fault = other.fault;
}

Verdict compare_output(const Array& array, const ArrayReader& read, const double* reference,
                       const std::byte* input, double tolerance) {
  return with_type(array.type, [&]<class T>(T) {
    return OutputComparison<T>(array, read, reference, reinterpret_cast<const T*>(input))
        .judge(std::is_integral_v<T> ? 0 : tolerance);
  });
}

Verdict compare_input(const Array& array, const ArrayReader& read, const std::byte* input) {
  const std::size_t width = size_of(array.type);
  Verdict verdict;
  for (Index first = 0; first < array.size() && verdict.fault.empty(); first += elements_per_read) {
    const std::size_t bytes = std::min(elements_per_read, array.size() - first) * width;
    const std::byte *now = read(first, bytes / width), *before = input + first * width;
    if (std::memcmp(now, before, bytes) == 0) continue;
    const Index changed = (std::mismatch(now, now + bytes, before).first - now) / width;
    verdict.fault = "it changed the input " + cell_name(array, first + changed);
  }
  return verdict;
}

double digest(const Array& array, const double* values) {
  const Random weights(0);
  double sum = 0;
  Cell cell;
  for (Index flat = 0; flat < array.size(); flat++, array.advance(cell))
    if (array.part_of(cell) != no_part || (array.has_input() && !array.rest_is_free))
      sum += weights.branch(flat).uniform() * values[flat];
  return sum;
}

}  // namespace polybench
