#include "harness/results/derived.hpp"

#include <gtest/gtest.h>

namespace polybench {
namespace {

using Figures = std::map<std::string, double>;

TEST(Derived, ARatioIsOfTheSumsOverTheThreads) {
  EXPECT_EQ(derived_figures({{"PAPI_TOT_CYC", {100, 300}, ""},
                             {"papi_tot_ins", {400, 200}, ""},
                             {"PAPI_L3_TCM", {1, 0}, ""},
                             {"PAPI_L3_TCA", {2, 2}, ""}}),
            (Figures{{"instructions_per_cycle", 1.5}, {"l3_miss_rate", 0.25}}));
}

TEST(Derived, ARatioNeedsBothCountsAndADenominatorAboveZero) {
  EXPECT_EQ(derived_figures({{"PAPI_TOT_INS", {5}, ""}}), Figures());
  EXPECT_EQ(derived_figures({{"PAPI_TOT_INS", {}, "not here"}, {"PAPI_TOT_CYC", {5}, ""}}),
            Figures());
  EXPECT_EQ(derived_figures({{"PAPI_TOT_INS", {5}, ""}, {"PAPI_TOT_CYC", {0}, ""}}), Figures());
}

}  // namespace
}  // namespace polybench
