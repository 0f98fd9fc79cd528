// All the compiling that a plan needs. It is done on every CPU, and before anything is timed.
#pragma once

#include "harness/classic/classic_copy.hpp"
#include "harness/plan/plan.hpp"
#include "harness/plan/variant_choice.hpp"

namespace polybench {

class Compilation {
 public:
  Compilation(const Request& request, const VariantChoice& choice)
      : request_(request), choice_(choice) {}

  /// Compiles the chosen variants for our C++ interface, and examines the classic programs, as far
  /// as that has not been done for these batches.
  void examine(const std::vector<Batch>& batches);

  struct OtherType {
    ElementType type;
    /// The copies that have it in place of the batch's, and whether those are all the user's files.
    std::vector<std::string> names = {};
    bool is_for_all = true;
  };
  OtherType other_type(const Batch& batch) const;

  /// The cases that copies with baked-in or equal sizes need, in the batch's kernel and type.
  std::vector<Sizes> baked_cases(const Batch& batch) const;

  /// The chosen variants, with the reason where a copy cannot run the batch's cases.
  std::vector<Variant> variants(const Batch& batch) const;

  /// Fills in the batches' builds.
  void build_cases(std::vector<Batch>& batches, bool with_trial) const;

 private:
  /// A classic program, for one kernel, type and dataset.
  struct Program {
    std::optional<ClassicCopy> copy = {};
    Manifest manifest = {};
    /// Without a copy, one of these is set.
    std::string why_failed = {}, why_skipped = {};
    /// Saves a build for each of the many awkward sizes.
    std::optional<Variant> for_any_sizes = {};
  };
  /// The last is the variant's name, which is empty for an original as the reference.
  using Key = std::tuple<std::string, ElementType, std::string, std::string>;

  static Key key_of(const Batch& batch, const std::string& variant);
  ClassicSource source_of(const Batch& batch, const Variant& variant) const;
  void examine(Program& program, const Batch& batch, const ClassicSource& source,
               const std::vector<Batch>& batches) const;
  const Program* program_of(const Batch& batch, const std::string& variant) const;

  const Request& request_;
  const VariantChoice& choice_;
  std::map<std::string, std::vector<Variant>> variants_of_kernel_;
  std::map<Key, Program> programs_;
};

}  // namespace polybench
