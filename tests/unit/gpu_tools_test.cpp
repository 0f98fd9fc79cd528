#include <gtest/gtest.h>

#include "harness/explain/gpu_profile.hpp"
#include "harness/explain/gpu_sanitizers.hpp"
#include "harness/sensors/energy_meter.hpp"

namespace polybench {
namespace {

TEST(Ncu, TheRawPageGivesEachLaunchItsNumbers) {
  const std::vector<ProfiledLaunch> launches = read_raw_page(R"csv(==PROF== Disconnected
"ID","Kernel Name","dram__bytes.sum","sm__missing.sum"
"","","byte",""
"0","dots","1,048,576","n/a"
"1","adds","12.5","n/a"
)csv");
  ASSERT_EQ(launches.size(), 2);
  EXPECT_EQ(launches[0].kernel, "dots");
  EXPECT_EQ(launches[0].metrics, (Metrics{{"ID", 0}, {"dram__bytes.sum", 1048576}}));
  EXPECT_EQ(launches[1].metrics.at("dram__bytes.sum"), 12.5);
}

TEST(Ncu, AnInlinedInstructionCountsOnceAndForTheUsersLine) {
  const auto kernels = read_source_page(R"csv("File Path","/cuda/atomics.hpp"
"Function Name","dots"
"Line No","Source","Address","Source","# Samples"
"90","return add(a, b);","-","-","12"
"","","0x20","  @!P0  RED.E.ADD.F64 [R2], R4","7"
"","","0x30","      EXIT","5"
"File Path","/home/mine.cu"
"Function Name","dots"
"Line No","Source","Address","Source","# Samples"
"4","printf(""a"",""b"");","-","-","3"
"","","0x10","      LDG.E.64 R4, [R6]","3"
"","","...","...","-"
"5","atomicAdd(y, a);","-","-","7"
"","","0x20","  @!P0  RED.E.ADD.F64 [R2], R4","7"
)csv",
                                        "/home/mine.cu");
  const KernelProfile kernel{.work = {}, .instructions = kernels.at("dots")};
  std::string listing;
  for (const ProfiledInstruction& instruction : kernel.instructions)
    listing += instruction.opcode + " " + instruction.place.text() + "; ";
  EXPECT_EQ(listing, "LDG mine.cu:4; RED mine.cu:5; EXIT mine.cu:5; ");
  EXPECT_EQ(kernel.sum(KernelProfile::samples), 15);
  EXPECT_EQ(kernel.hottest(KernelProfile::samples).line, 5);
}

TEST(Ncu, AKernelGoesByItsPlainName) {
  EXPECT_EQ(plain_kernel_name("_Z8multiplyIdEv4GemmIT_E"), "multiply");
  EXPECT_EQ(plain_kernel_name("_ZN12_GLOBAL__N_14cuda5sweepEi"), "sweep");
  EXPECT_EQ(plain_kernel_name("d"), "d");
}

TEST(ComputeSanitizer, ABadAccessIsToldOnceWithItsElement) {
  const std::string report = R"(========= Invalid __global__ read of size 8 bytes
=========     at dots(double *)+0x1d0 in mine.cu:10
=========     by thread (5,0,0) in block (8,0,0)
=========     Access to 0x1028 is out of bounds
=========     and is 1 bytes after the nearest allocation at 0x1000 of size 40 bytes
=========
)";
  Problem problem;
  Array& x = problem.arrays.emplace_back();
  x.name = "x";
  x.shape[0] = 5;
  const std::vector<Finding> findings =
      findings_in_gpu_reports("probe: array x 0x1000\n" + report + report +
                                  "========= Program hit cudaErrorLaunchFailure\n",
                              "/home/mine.cu", problem);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].kind, "out-of-bounds");
  EXPECT_EQ(findings[0].place, (Place{"/home/mine.cu", 10}));
  EXPECT_TRUE(findings[0].evidence.ends_with("That is element 5 of x, which has 5."));
}

TEST(Energy, ThePowerIsTakenBetweenStepsInsideTheWindow) {
  std::vector<EnergyStep> steps = {{0, 0}, {1, 5}, {1.1, 35}, {1.2, 65}, {1.3, 95}, {3, 100}};
  EXPECT_NEAR(mean_watts(steps, 0.95, 1.39).value_or(0), 300, 1e-9);
  EXPECT_FALSE(mean_watts(steps, 1.05, 1.39));
  steps[3].joules = 1;  // the counter has wrapped round
  EXPECT_FALSE(mean_watts(steps, 0.95, 1.39));
}

}  // namespace
}  // namespace polybench
