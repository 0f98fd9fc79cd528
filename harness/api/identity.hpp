// An equation between products of a kernel's matrices that only the right output satisfies. It
// checks a result that is spread over ranks, where nobody has a reference to compare with.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "harness/api/draw.hpp"

namespace polybench {

struct Factor {
  /// Gives the factor's value in a cell from the array's, as to leave out a triangle.
  using Reading = std::function<double(Cell, double)>;

  std::size_t array;
  bool is_after_run;
  /// Empty for the array as it is.
  Reading reading;
  bool is_transposed = false;
};

struct Product {
  double scalar;
  std::vector<Factor> factors;

  Product transposed() const {
    Product mirrored{scalar, {factors.rbegin(), factors.rend()}};
    for (Factor& factor : mirrored.factors)
      factor.is_transposed = !factor.is_transposed;
    return mirrored;
  }

  friend Product operator*(double scalar, Product product) {
    product.scalar *= scalar;
    return product;
  }
  friend Product operator*(Product left, const Product& right) {
    std::ranges::copy(right.factors, std::back_inserter(left.factors));
    return right.scalar * std::move(left);
  }
};

/// A product of outputs equals a sum of products of inputs.
struct Identity {
  Product of_outputs;
  std::vector<Product> of_inputs;
};

}  // namespace polybench
