// The steps on the CPU before and after the product of the columns.
#pragma once

#include <algorithm>

#include "openmp/variant.hpp"

namespace datamining {

/// Subtracts from each column its mean. A thread takes a strip of columns, so that its second pass
/// finds them in the cache.
template <class T> void centre_columns(Matrix<T> data) {
  constexpr Index strip = 512 / sizeof(T);
#pragma omp parallel for
  for (Index first = 0; first < data.cols(); first += strip) {
    const Index width = std::min(strip, data.cols() - first);
    T mean[strip] = {};
    for (Index i = 0; i < data.rows(); i++)
      for (Index j = 0; j < width; j++)
        mean[j] += data[i][first + j];
    for (Index j = 0; j < width; j++)
      mean[j] /= data.rows();
    for (Index i = 0; i < data.rows(); i++)
      for (Index j = 0; j < width; j++)
        data[i][first + j] -= mean[j];
  }
}

/// Sets C[i][j] and C[j][i] to `value(i, j)` for every j < i, tile by tile for the cache's sake.
template <class T> void fill_symmetric(Matrix<T> C, auto value) {
  constexpr Index tile = 32;
#pragma omp parallel for schedule(dynamic)
  for (Index top = 0; top < C.rows(); top += tile)
    for (Index left = 0; left <= top; left += tile)
      for (Index i = top; i < std::min(top + tile, C.rows()); i++)
        for (Index j = left; j < std::min(left + tile, i); j++)
          C[j][i] = C[i][j] = value(i, j);
}

}  // namespace datamining
