#pragma once

#include <memory>

#include "harness/run/references.hpp"

namespace polybench {

/// What one benchmark stands for.
struct Subject {
  std::string kernel, variant, dataset;
  ElementType type;
};

/// Measures subjects as `polybench run` does. Google Benchmark asks for each several times, so the
/// inputs and the reference of the latest case are kept.
class Bench {
 public:
  explicit Bench(Devices& devices) : devices_(devices) {}

  /// A case that does not fit this machine is skipped.
  Result measure(const Subject& subject, int samples);

 private:
  void prepare(const Subject& subject);
  Outcome launch(const Variant& variant);

  Devices& devices_;
  Request request_;
  Launcher launcher_{request_, devices_};
  Plan plan_;
  std::unique_ptr<References> references_;
};

}  // namespace polybench
