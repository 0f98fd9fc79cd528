#include "harness/plan/plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "harness/plan/awkward_sizes.hpp"
#include "harness/plan/memory.hpp"
#include "harness/plan/variant_choice.hpp"
#include "harness/support/usage_error.hpp"

namespace polybench {
namespace {

Kernel gemm() { return select_kernels({"gemm"}).front(); }

TEST(Plan, ASlowClassicKernelIsTheLastResortAsAReference) {
  const Request request;
  const VariantChoice choice(request, {gemm()});
  EXPECT_EQ(choice.references(gemm(), false).size(), 1U);
  const std::vector<Variant> references = choice.references(gemm(), true);
  EXPECT_GT(references.size(), 2U);
  EXPECT_EQ(references.back().module.filename(), "reference.so");
}

TEST(Plan, ACaseTooLargeForTheGpuIsRefused) {
  const Device small_gpu{"small GPU", 20'000'000, false, {}};
  const Sizes sizes = {{"NI", 1000}, {"NJ", 1000}, {"NK", 1000}};
  EXPECT_NO_THROW(require_device_memory(gemm(), ElementType::float32, sizes, small_gpu));
  EXPECT_THROW(require_device_memory(gemm(), ElementType::float64, sizes, small_gpu), UsageError);
}

TEST(Plan, AwkwardSizesHaveTheSmallestPrimesEdgesAndLopsidedShapes) {
  const std::vector<Sizes> cases = awkward_sizes(gemm(), ElementType::float64);
  for (const auto& [ni, nj, nk] : {std::array<Index, 3>{1, 1, 1},
                                   {37, 41, 43},
                                   {127, 129, 127},
                                   {128, 128, 128},
                                   {1, 70001, 1},
                                   {523, 523, 3}})
    EXPECT_EQ(std::ranges::count(cases, Sizes{{"NI", ni}, {"NJ", nj}, {"NK", nk}}), 1);
}

}  // namespace
}  // namespace polybench
