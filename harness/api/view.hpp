// Views of row-major arrays. They own nothing, are cheap to pass by value (to a GPU kernel too),
// index with 64 bits and read like the textbook: x[i], A[i][j], B[i][j][k].
#pragma once

#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define POLYBENCH_HOST_DEVICE __host__ __device__
#elif defined(_OPENACC) && !defined(__NVCOMPILER)
// GCC has code on the GPU only for a function that is inlined, or is marked `acc routine`.
#define POLYBENCH_HOST_DEVICE [[gnu::always_inline]] inline
#else
#define POLYBENCH_HOST_DEVICE
#endif

namespace polybench {

using Index = std::int64_t;

/// A writable view converts to a read-only one.
template <class U, class ReadOnly>
concept Writable = std::is_same_v<const U, ReadOnly>;

template <class T> class Vector {
 public:
  Vector() = default;
  POLYBENCH_HOST_DEVICE Vector(T* data, Index size) : data_(data), size_(size) {}
  template <Writable<T> U>
  POLYBENCH_HOST_DEVICE Vector(Vector<U> other) : Vector(other.data(), other.size()) {}

  POLYBENCH_HOST_DEVICE T& operator[](Index i) const { return data_[i]; }
  POLYBENCH_HOST_DEVICE T* data() const { return data_; }
  POLYBENCH_HOST_DEVICE Index size() const { return size_; }
  POLYBENCH_HOST_DEVICE Vector slice(Index first, Index size) const {
    return {data_ + first, size};
  }

 private:
  T* data_ = nullptr;
  Index size_ = 0;
};

template <class T> class Matrix {
 public:
  Matrix() = default;
  POLYBENCH_HOST_DEVICE Matrix(T* data, Index rows, Index cols) : Matrix(data, rows, cols, cols) {}
  POLYBENCH_HOST_DEVICE Matrix(T* data, Index rows, Index cols, Index stride)
      : data_(data), rows_(rows), cols_(cols), stride_(stride) {}
  template <Writable<T> U>
  POLYBENCH_HOST_DEVICE Matrix(Matrix<U> other)
      : Matrix(other.data(), other.rows(), other.cols(), other.stride()) {}

  POLYBENCH_HOST_DEVICE T* operator[](Index i) const { return data_ + i * stride_; }
  POLYBENCH_HOST_DEVICE T* data() const { return data_; }
  POLYBENCH_HOST_DEVICE Index rows() const { return rows_; }
  POLYBENCH_HOST_DEVICE Index cols() const { return cols_; }
  POLYBENCH_HOST_DEVICE Index size() const { return rows_ * cols_; }
  /// Elements from one row to the next: cols() for a whole array, more for a block of one.
  POLYBENCH_HOST_DEVICE Index stride() const { return stride_; }
  POLYBENCH_HOST_DEVICE Vector<T> row(Index i) const { return {(*this)[i], cols_}; }
  POLYBENCH_HOST_DEVICE Matrix block(Index i, Index j, Index rows, Index cols) const {
    return {(*this)[i] + j, rows, cols, stride_};
  }

 private:
  T* data_ = nullptr;
  Index rows_ = 0, cols_ = 0, stride_ = 0;
};

template <class T> class Cube {
 public:
  Cube() = default;
  POLYBENCH_HOST_DEVICE Cube(T* data, Index planes, Index rows, Index cols)
      : data_(data), planes_(planes), rows_(rows), cols_(cols) {}
  template <Writable<T> U>
  POLYBENCH_HOST_DEVICE Cube(Cube<U> other)
      : Cube(other.data(), other.planes(), other.rows(), other.cols()) {}

  POLYBENCH_HOST_DEVICE Matrix<T> operator[](Index i) const {
    return {data_ + i * rows_ * cols_, rows_, cols_};
  }
  POLYBENCH_HOST_DEVICE T* data() const { return data_; }
  POLYBENCH_HOST_DEVICE Index planes() const { return planes_; }
  POLYBENCH_HOST_DEVICE Index rows() const { return rows_; }
  POLYBENCH_HOST_DEVICE Index cols() const { return cols_; }
  POLYBENCH_HOST_DEVICE Index size() const { return planes_ * rows_ * cols_; }

 private:
  T* data_ = nullptr;
  Index planes_ = 0, rows_ = 0, cols_ = 0;
};

POLYBENCH_HOST_DEVICE constexpr Index ceil_div(Index n, Index step) {
  return (n + step - 1) / step;
}
POLYBENCH_HOST_DEVICE constexpr Index round_up(Index n, Index step) {
  return ceil_div(n, step) * step;
}

}  // namespace polybench
