// How a device's and a driver's names become the parts of a report's key.
#include "drivers/gpu/device.hpp"

#include <gtest/gtest.h>

#include <array>

namespace fftcheck {
namespace {

TEST(Model, SurvivesPoclRenamingItsDriverAndTarget) {
  for (const char* name :
       {"pthread-haswell-AMD EPYC 7B13", "cpu-haswell-AMD EPYC 7B13", "cpu-znver3-AMD EPYC 7B13",
        "cpu-minimal-skylake-avx512-AMD EPYC 7B13"}) {
    EXPECT_EQ(model_of(name), "amd-epyc-7b13") << name;
  }
  EXPECT_EQ(model_of("cpu-tigerlake-11th Gen Intel(R) Core(TM) i7-1165G7"),
            "11th-gen-intel-core-i7-1165g7");
  EXPECT_EQ(model_of("pthread-cortex-a72"), model_of("cpu--cortex-a72"));
}

TEST(Model, SurvivesANewCompilerOrKernelUnderMesa) {
  EXPECT_EQ(model_of("llvmpipe (LLVM 15.0.6, 256 bits)"), "llvmpipe");
  EXPECT_EQ(model_of("AMD Radeon RX 6800 (radeonsi, navi21, LLVM 19.1.7, DRM 3.61, 6.12.9)"),
            model_of("AMD Radeon RX 6800 (RADV NAVI21)"));
  EXPECT_EQ(model_of("SwiftShader Device (LLVM (10.0.0))"), "swiftshader-device");
}

TEST(Model, KeepsWhatTellsCardsApart) {
  EXPECT_EQ(model_of("NVIDIA H100 80GB HBM3"), "nvidia-h100-80gb-hbm3");
  EXPECT_EQ(model_of("NVIDIA A100-SXM4-40GB"), "nvidia-a100-sxm4-40gb");
}

TEST(DriverFamily, NamesKnownDriversAndFallsBackOnTheirOwnName) {
  EXPECT_EQ(opencl_driver_family("Portable Computing Language"), "pocl");
  EXPECT_EQ(opencl_driver_family("Intel(R) OpenCL HD Graphics"),
            opencl_driver_family("Intel(R) OpenCL Graphics"));
  EXPECT_EQ(opencl_driver_family("ARM Platform"), "arm-platform");
  EXPECT_EQ(vulkan_driver_family(3, "radv"), "radv");
  EXPECT_EQ(vulkan_driver_family(2, "AMD open-source driver"), "amdvlk");
  EXPECT_EQ(vulkan_driver_family(999, "New Driver"), "new-driver");
}

TEST(VulkanRelease, PrefersTheTextAndDecodesTheNumberByVendor) {
  EXPECT_EQ(vulkan_driver_release(13, "Mesa 22.3.6 (LLVM 15.0.6)", 1), "22.3.6 (LLVM 15.0.6)");
  EXPECT_EQ(vulkan_driver_release(4, "", 580U << 22 | 178U << 14 | 4U << 6), "580.178.04");
  EXPECT_EQ(vulkan_driver_release(5, "Intel driver", 101U << 14 | 4502U), "101.4502");
  EXPECT_EQ(vulkan_driver_release(2, "", 2U << 22 | 279U), "2.0.279");
}

TEST(Uuid, IsGroupedAndEmptyWhenUnset) {
  std::array<unsigned char, 16> bytes{};
  EXPECT_EQ(uuid_text(bytes), "");
  bytes[0] = 0xab;
  bytes[15] = 1;
  EXPECT_EQ(uuid_text(bytes), "ab000000-0000-0000-0000-000000000001");
}

}  // namespace
}  // namespace fftcheck
