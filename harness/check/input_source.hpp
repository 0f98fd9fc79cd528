#pragma once

#include "harness/api/problem.hpp"

namespace polybench {

/// The input of an array, any cell of which can be made alone.
class InputSource {
 public:
  InputSource(const Array& array, std::uint64_t seed)
      : array_(array),
        of_cells_(stream_of(seed, array.name).branch(0)),
        shared_(stream_of(seed, array.name).branch(1)) {}

  /// `flat` is the cell's place in row-major order.
  template <class T> T at(Cell cell, Index flat) const {
    return static_cast<T>(array_.draw({cell, of_cells_.branch(flat), shared_}));
  }

 private:
  static Random stream_of(std::uint64_t seed, const std::string& array_name) {
    Random stream(seed);
    for (const unsigned char letter : array_name)
      stream = stream.branch(letter);
    return stream;
  }

  const Array& array_;
  Random of_cells_, shared_;
};

}  // namespace polybench
