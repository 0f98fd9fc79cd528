// For recurrences along many independent lines: one cell of each of several lines. It is two
// vectors wide, so that one's step runs while the other waits for its step before.
#pragma once

#include "openmp/simd.hpp"

namespace openmp {

template <class T> struct Bundle {
  static constexpr Index width = 2 * lanes<T>;
  Simd<T> low, high;

  static Bundle filled(T value) { return {value, value}; }
  static Bundle from(const T* cells) { return {load(cells), load(cells + lanes<T>)}; }
  void to(T* cells) const {
    store(cells, low);
    store(cells + lanes<T>, high);
  }

  friend Bundle operator+(Bundle a, Bundle b) { return {a.low + b.low, a.high + b.high}; }
  friend Bundle operator*(T factor, Bundle b) { return {factor * b.low, factor * b.high}; }
};

}  // namespace openmp
