#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "harness/api/manifest.h"

namespace polybench {

enum class ElementType : unsigned {
  float32 = POLYBENCH_MANIFEST_FLOAT,
  float64 = POLYBENCH_MANIFEST_DOUBLE,
  int32 = POLYBENCH_MANIFEST_INT,
  byte = 8,  // for side arrays only, never a case's type
};

inline constexpr ElementType case_types[] = {ElementType::float64, ElementType::float32,
                                             ElementType::int32};

template <class T> constexpr ElementType element_type_of() {
  if constexpr (std::is_same_v<T, float>) return ElementType::float32;
  if constexpr (std::is_same_v<T, double>) return ElementType::float64;
  return sizeof(T) == 1 ? ElementType::byte : ElementType::int32;
}

/// Calls `function` with a zero of the C++ type that `type` stands for.
template <class Function> constexpr auto with_type(ElementType type, Function function) {
  if (type == ElementType::float32) return function(0.0F);
  if (type == ElementType::float64) return function(0.0);
  if (type == ElementType::int32) return function(0);
  return function(char{});
}

constexpr std::size_t size_of(ElementType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

constexpr const char* name_of(ElementType type) {
  if (type == ElementType::float32) return "float";
  if (type == ElementType::float64) return "double";
  return type == ElementType::int32 ? "int" : "char";
}

/// The type that the reference for a case of `type` is computed in.
constexpr ElementType reference_type(ElementType type) {
  return type == ElementType::float32 ? ElementType::float64 : type;
}

}  // namespace polybench
