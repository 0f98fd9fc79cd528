#include "opencl/build_log.hpp"

#include <gtest/gtest.h>

namespace {

TEST(BuildLog, NvidiasPlacesAreThoseOfTheUsersFile) {
  const std::string text = "prelude\n#line 1\n#line 1 \"mine.cl\"\nfirst\nsecond\n";
  EXPECT_EQ(opencl::with_own_lines("<kernel>:5:3: error\n<kernel>:1:9: note", text),
            "mine.cl:2:3: error\n<kernel>:1:9: note");
  EXPECT_EQ(opencl::with_own_lines("mine.cl:2:3: error", text), "mine.cl:2:3: error");
}

TEST(BuildLog, CodeWithoutANameIsCountedFromItsStart) {
  EXPECT_EQ(opencl::with_own_lines("<kernel>:3:1: error", "prelude\n#line 1\nfirst\n"),
            "<kernel>:1:1: error");
}

}  // namespace
