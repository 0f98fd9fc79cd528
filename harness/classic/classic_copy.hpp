// An edited or transformed copy of a classic program, as a variant of a kernel. C would bind an
// array of any type or shape to its function without a word, so the copy is examined first.
#pragma once

#include "harness/classic/whole_arrays.hpp"

namespace polybench {

/// Stands for a baked-in size whose value does not show.
inline constexpr Index unknown_size = 0;

class ClassicCopy {
 public:
  struct Wishes {
    /// The function to measure, if the user has named one.
    std::string entry;
    /// Numbers in the code are recognised as sizes if they are those of one of these cases.
    std::vector<Sizes> likely;
    /// Whether to overrule the element type of its own header.
    bool insists_on_type = false;
  };

  /// Throws `Refusal`, or `Unavailable` if its compiler is missing.
  ClassicCopy(Kernel kernel, ClassicSource source, const Wishes& wishes);

  /// That of its arrays, which may not be the one that it was asked for.
  ElementType type() const { return type_; }
  /// The sizes that follow neither a macro nor a parameter.
  const Sizes& baked() const { return baked_; }
  const auto& ties() const { return binding_.ties; }
  bool fits(const Sizes& sizes) const;

  /// What its module will say of itself, unless it offloads: then that depends on the compilers.
  Manifest manifest() const;
  bool offloads() const { return !source_.variant.offload_model.empty(); }
  /// Whether one module can serve all sizes.
  bool takes_run_time_sizes() const { return takes_run_time_sizes_; }

  /// Its function, inlined into a call with these constant sizes, or with run-time sizes for none.
  Variant build(const std::optional<Sizes>& sizes) const;
  /// Of the text that is compiled, which a toolchain may have made.
  ClassicSource& source() { return source_; }

 private:
  void bind(const Description& description, const Signature& signature, const std::string& entry);
  void find_type(const Signature& signature);
  std::string argument_text(const Binding::Argument& argument, const Problem& problem,
                            const std::optional<Sizes>& sizes, std::string& locals) const;

  Kernel kernel_;
  ClassicSource source_;
  Binding binding_;
  ElementType type_ = ElementType::float64;
  Sizes baked_;
  /// Its macros that are no sizes keep their values. A header may define them only with the sizes.
  Sizes other_numbers_;
  std::vector<std::string> size_macros_;
  bool takes_run_time_sizes_ = false, uses_openmp_ = false;
  bool launches_kernels_ = false, copies_arrays_ = false;
  DeclaredExtents extents_, run_time_extents_;
};

}  // namespace polybench
