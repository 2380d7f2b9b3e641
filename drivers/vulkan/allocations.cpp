// Enters all Vulkan memory of this process in the ledger.
#include "drivers/gpu/ledger.hpp"
#include "drivers/vulkan/vulkan.hpp"

#if defined(__ELF__) && VK_USE_64_BIT_PTR_DEFINES
#include "drivers/gpu/next_in_line.hpp"

// The linker binds a library's calls to these.
extern "C" VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* pAllocateInfo,
                                     const VkAllocationCallbacks* pAllocator,
                                     VkDeviceMemory* pMemory) {
  const VkResult status =
      FFTCHECK_NEXT(vkAllocateMemory)(device, pAllocateInfo, pAllocator, pMemory);
  if (status == VK_SUCCESS) {
    fftcheck::Ledger::only().enter(reinterpret_cast<std::uintptr_t>(*pMemory),
                                   pAllocateInfo->allocationSize);
  }
  return status;
}

extern "C" void vkFreeMemory(VkDevice device, VkDeviceMemory memory,
                             const VkAllocationCallbacks* pAllocator) {
  fftcheck::Ledger::only().strike(reinterpret_cast<std::uintptr_t>(memory));
  FFTCHECK_NEXT(vkFreeMemory)(device, memory, pAllocator);
}

std::optional<std::uint64_t> fftcheck::vulkan::Context::allocated_bytes() {
  return Ledger::only().count();
}
#else
std::optional<std::uint64_t> fftcheck::vulkan::Context::allocated_bytes() { return std::nullopt; }
#endif
