#include "drivers/gpu/device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace fftcheck {
namespace {

// PoCL writes DRIVER-TARGET-PROCESSOR. Its driver was renamed, and the target is LLVM's best guess,
// which changes with LLVM. Both are in lower case.
std::string_view without_pocl_prefix(std::string_view name) {
  if (!name.starts_with("pthread") && !name.starts_with("basic") && !name.starts_with("cpu")) {
    return name;
  }
  const auto end = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-");
  if (end == name.npos) return "cpu";
  const auto dash = name.rfind('-', end);
  return dash == name.npos ? name : name.substr(dash + 1);
}

// Mesa puts its compiler's and the kernel's versions in brackets.
std::string without_brackets(std::string_view name) {
  std::string kept;
  int depth = 0;
  for (const char letter : name) {
    if (letter == '(') ++depth;
    kept += depth == 0 ? letter : ' ';
    if (letter == ')' && depth > 0) --depth;
  }
  return kept;
}

}  // namespace

std::string model_of(std::string_view device_name) {
  return slug(trim(without_brackets(without_pocl_prefix(trim(device_name)))));
}

std::string opencl_driver_family(std::string_view platform_name) {
  static const std::map<std::string_view, std::string_view> families = {
      {"AMD Accelerated Parallel Processing", "amd"},
      {"Intel(R) OpenCL Graphics", "intel-neo"},
      {"Intel(R) OpenCL HD Graphics", "intel-neo"},
      {"Intel(R) OpenCL", "intel"},
      {"NVIDIA CUDA", "nvidia"},
      {"Portable Computing Language", "pocl"}};
  const auto known = families.find(trim(platform_name));
  return known == families.end() ? slug(platform_name) : std::string(known->second);
}

std::string vulkan_driver_family(int id, std::string_view name) {
  static const std::map<int, std::string_view> families = {
      {1, "amd-proprietary"}, {2, "amdvlk"}, {3, "radv"},         {4, "nvidia"},
      {5, "intel-windows"},   {6, "anv"},    {10, "swiftshader"}, {13, "lavapipe"},
      {14, "moltenvk"},       {24, "nvk"}};
  const auto known = families.find(id);
  if (known != families.end()) return std::string(known->second);
  return name.empty() ? "unknown" : slug(name);
}

std::string vulkan_driver_release(int id, std::string_view info, std::uint32_t packed) {
  // The text comes first: lavapipe packed 0.0.1 for years, and NVIDIA's minor outgrows its field.
  if (info.starts_with("Mesa ")) info.remove_prefix(5);
  if (info.find_first_of("0123456789") != info.npos) return std::string(trim(info));
  if (id == 4) {
    return fmt::format("{}.{}.{:02}", packed >> 22, packed >> 14 & 0xff, packed >> 6 & 0xff);
  }
  if (id == 5) return fmt::format("{}.{}", packed >> 14, packed & 0x3fff);
  return fmt::format("{}.{}.{}", packed >> 22, packed >> 12 & 0x3ff, packed & 0xfff);
}

std::string uuid_text(std::span<const unsigned char, 16> bytes) {
  if (std::count(bytes.begin(), bytes.end(), 0) == 16) return "";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", bytes[i]);
  }
  return text;
}

}  // namespace fftcheck
