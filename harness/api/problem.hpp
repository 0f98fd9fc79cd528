// A kernel at given sizes and type, as the harness sees it: plain data, made by `Definition`.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/api/draw.hpp"
#include "harness/api/element_type.hpp"
#include "harness/api/identity.hpp"

namespace polybench {

/// Name and value, in the order of the classic header.
using Sizes = std::vector<std::pair<std::string, Index>>;

enum class Role { in, out, in_out, scratch, in_scratch };

/// Cells of an output that are of one scale, and so are judged together.
struct Part {
  std::string name;
  std::function<bool(Cell)> contains;
  double typical_magnitude = 0;
};

inline constexpr int no_part = -1;

struct Array {
  std::string name;
  Role role = Role::in;
  ElementType type = ElementType::float64;
  int rank = 1;
  std::array<Index, 3> shape{1, 1, 1};
  /// Null until the problem is defined with addresses.
  void* address = nullptr;
  std::function<double(Draw)> draw;
  /// An output with no parts is judged whole.
  std::vector<Part> parts;
  double typical_magnitude = 0;
  bool rest_is_free = false;

  bool has_input() const { return role != Role::out && role != Role::scratch; }
  bool is_output() const { return role == Role::out || role == Role::in_out; }
  bool is_overwritten_input() const { return has_input() && role != Role::in; }
  /// As a double, since sizes that will be refused can overflow any integer.
  double elements() const { return static_cast<double>(shape[0]) * shape[1] * shape[2]; }
  Index size() const { return shape[0] * shape[1] * shape[2]; }
  std::size_t bytes() const { return size() * size_of(type); }

  /// The part that judges the cell, or `no_part`.
  int part_of(Cell cell) const {
    if (parts.empty()) return 0;
    for (int part = 0; part < std::ssize(parts); part++)
      if (parts[part].contains(cell)) return part;
    return no_part;
  }

  Cell cell_at(Index flat) const {
    return {flat / (shape[1] * shape[2]), flat / shape[2] % shape[1], flat % shape[2]};
  }
  /// Moves to the next cell in row-major order.
  void advance(Cell& cell) const {
    if (++cell.k < shape[2]) return;
    cell.k = 0;
    if (++cell.j < shape[1]) return;
    cell.j = 0;
    ++cell.i;
  }
};

struct SizeRule {
  std::string name;
  Index least = 1;
  bool counts_steps = false;
};

/// One parameter of the classic kernel function, in C.
struct ClassicParameter {
  std::string type;
  /// The value of a size, or the extents of an array.
  std::vector<Index> numbers = {};
  /// Its place among the problem's arrays.
  std::optional<std::size_t> array = {};
};

/// What a case's scalars are drawn from. Without it they have their usual values.
using ScalarSeed = std::optional<std::uint64_t>;

using ClassicKernel = void (*)();

struct Problem {
  std::vector<SizeRule> size_rules;
  std::vector<Array> arrays;
  /// By name.
  std::vector<std::pair<std::string, double>> scalars;
  bool has_varying_scalars = false;
  double operations = 0;
  /// 0 where the operations are the multiply-adds of products, as tensor cores do them.
  double instructions = 0;
  double compulsory_bytes = 0;
  double tolerance = 0;
  std::string why_uncheckable;
  double classic_operations_per_second = 1e9;
  /// For an original, which has no count of operations.
  double measured_classic_seconds = 0;
  std::optional<double> fingerprint;
  std::optional<Identity> identity;
  std::vector<ClassicParameter> classic_parameters;

  // These two point into the addresses that the problem was defined with.
  std::shared_ptr<const void> views;
  std::function<void(ClassicKernel)> call_classic;

  /// As a double, for the same reason as `Array::elements`.
  double bytes_where(bool (Array::*is_counted)() const = nullptr) const {
    double bytes = 0;
    for (const Array& array : arrays)
      if (!is_counted || (array.*is_counted)()) bytes += array.elements() * size_of(array.type);
    return bytes;
  }

  double classic_seconds() const {
    return operations / classic_operations_per_second + measured_classic_seconds;
  }
};

/// What a kernel's problem module exports, under the name `polybench_kernel`.
struct KernelModule {
  unsigned types;
  /// `addresses` has one entry an array, or none to learn only the shapes and counts.
  Problem (*define)(ElementType type, const Sizes& sizes, std::span<void* const> addresses,
                    ScalarSeed scalars);
};

}  // namespace polybench
