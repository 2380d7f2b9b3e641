// Captures a library's Vulkan calls as statements for vulkan_replay.mustache. Layouts, descriptor
// sets and staging buffers are followed here, so that a statement can say what a dispatch really
// had.
#include "drivers/vulkan/vulkan.hpp"

#if defined(__ELF__) && VK_USE_64_BIT_PTR_DEFINES
#include <array>
#include <set>
#include <utility>

#include "drivers/api/capture.hpp"
#include "drivers/gpu/next_in_line.hpp"
#include "drivers/gpu/reproducer.hpp"

namespace fftcheck::vulkan {
namespace {

[[maybe_unused]] const bool vulkan_is_watched = Capture::make_possible();

struct SeenBuffer {
  VkDeviceSize bytes = 0;
  std::string variable;  // empty until the device uses it, so a staging buffer gets none
  std::string written;   // by the host, through a mapping
  std::string copy_of;   // the place on the device whose bytes it holds for the host
  VkDeviceSize copied_bytes = 0;
};

struct SeenLayout {
  std::uint32_t bindings = 0, push_bytes = 0;
};

struct Seen {
  std::map<VkBuffer, SeenBuffer> buffers;
  std::map<VkDeviceMemory, VkBuffer> owners;
  std::map<VkDeviceMemory, std::string_view> mappings;
  std::map<VkShaderModule, std::string> shaders;
  std::map<VkDescriptorSetLayout, std::uint32_t> set_sizes;
  std::map<VkPipelineLayout, SeenLayout> layouts;
  std::map<VkPipeline, SeenLayout> pipelines;
  std::map<VkDescriptorSet, std::map<std::uint32_t, VkDescriptorBufferInfo>> sets;
  // Of the command buffer that is being recorded.
  VkPipeline pipeline = VK_NULL_HANDLE;
  VkDescriptorSet set = VK_NULL_HANDLE;
  std::string pushed;
  std::set<VkDescriptorSet> bound;
};

Seen& seen() {
  static Seen all;
  return all;
}

void require_replayed(Capture& capture, bool replayed, std::string_view what) {
  if (!replayed) capture.refuse(fmt::format("the library uses {}, which is not replayed", what));
}

void capture_write(Capture& capture, const std::string& buffer, VkDeviceSize offset,
                   std::string_view bytes) {
  capture.call(fmt::format("write_buffer({}, {}, {}, {});", buffer, offset, bytes.size(),
                           capture.save("table", "bin", bytes)));
}

std::string buffer_variable(Capture& capture, VkBuffer handle) {
  const auto entry = seen().buffers.find(handle);
  if (entry == seen().buffers.end()) return capture.name_of(handle);
  SeenBuffer& buffer = entry->second;
  require_replayed(capture, buffer.copy_of.empty(), "a copy within the device");
  if (buffer.variable.empty()) {
    buffer.variable = capture.declare("VkBuffer", "buffer");
    capture.call(fmt::format("{} = new_buffer({});", buffer.variable, buffer.bytes));
    if (!buffer.written.empty()) capture_write(capture, buffer.variable, 0, buffer.written);
  }
  return buffer.variable;
}

void capture_copy(Capture& capture, VkBuffer from, VkBuffer to, const VkBufferCopy& region) {
  const auto staging = seen().buffers.find(from);
  const bool from_host = staging != seen().buffers.end() && staging->second.variable.empty() &&
                         region.srcOffset + region.size <= staging->second.written.size();
  if (!from_host) {
    const auto target = seen().buffers.find(to);
    const bool to_host = target != seen().buffers.end() && target->second.variable.empty();
    require_replayed(capture, to_host && region.dstOffset == 0, "a copy within the device");
    if (!to_host) return;
    target->second.copy_of =
        fmt::format("{}, {}", buffer_variable(capture, from), region.srcOffset);
    target->second.copied_bytes = region.size;
    return;
  }
  capture_write(capture, buffer_variable(capture, to), region.dstOffset,
                std::string_view(staging->second.written).substr(region.srcOffset, region.size));
}

void capture_pipeline(Capture& capture, const VkComputePipelineCreateInfo& info,
                      const std::string& name) {
  const VkSpecializationInfo* constants = info.stage.pSpecializationInfo;
  require_replayed(capture, constants == nullptr || constants->mapEntryCount == 0,
                   "a specialization constant");
  require_replayed(capture, info.flags == 0 && info.stage.flags == 0 && info.stage.pNext == nullptr,
                   "an option for a pipeline");
  const SeenLayout layout = seen().layouts[info.layout];
  capture.compile(fmt::format("{} = build({}, {}, /*bindings*/ {}, /*bytes pushed*/ {});", name,
                              seen().shaders[info.stage.module],
                              repro::string_literal(info.stage.pName), layout.bindings,
                              layout.push_bytes));
}

void capture_dispatch(Capture& capture, const std::array<std::uint32_t, 3>& groups) {
  const SeenLayout layout = seen().pipelines[seen().pipeline];
  const auto& set = seen().sets[seen().set];
  std::vector<std::string> bound;
  for (std::uint32_t binding = 0; binding < layout.bindings; ++binding) {
    if (!set.contains(binding)) return capture.refuse("the library leaves a descriptor unwritten");
    const auto& [buffer, offset, range] = set.at(binding);
    bound.push_back(fmt::format("{{{}, {}, {}}}", buffer_variable(capture, buffer), offset,
                                range == VK_WHOLE_SIZE ? "VK_WHOLE_SIZE" : std::to_string(range)));
  }
  const std::string pushed = seen().pushed.substr(0, layout.push_bytes);
  capture.launch(fmt::format("dispatch({}, /*groups*/ {}, {}, /*pushed*/ {});",
                             capture.name_of(seen().pipeline), repro::comma_list(groups),
                             repro::literal(bound), bytes_literal(pushed.data(), pushed.size())));
}

}  // namespace

// The linker binds a library's calls to these.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they vary with the SDK
extern "C" {

VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo* info,
                        const VkAllocationCallbacks* how, VkBuffer* buffer) {
  const VkResult status = FFTCHECK_NEXT(vkCreateBuffer)(device, info, how, buffer);
  if (status != VK_SUCCESS || Capture::started() == nullptr) return status;
  // The handle may once have been another buffer's.
  seen().buffers.erase(*buffer);
  if (Capture::active() != nullptr) seen().buffers[*buffer].bytes = info->size;
  return status;
}

VkResult vkBindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                            VkDeviceSize offset) {
  if (Capture* capture = Capture::active()) {
    require_replayed(*capture, offset == 0, "a buffer inside a larger allocation");
    seen().owners[memory] = buffer;
  }
  return FFTCHECK_NEXT(vkBindBufferMemory)(device, buffer, memory, offset);
}

VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                     VkMemoryMapFlags flags, void** data) {
  const VkResult status = FFTCHECK_NEXT(vkMapMemory)(device, memory, offset, size, flags, data);
  if (Capture* capture = Capture::active(); capture != nullptr && status == VK_SUCCESS) {
    SeenBuffer& buffer = seen().buffers[seen().owners[memory]];
    require_replayed(*capture, offset == 0 && buffer.bytes > 0 && buffer.variable.empty(),
                     "mapped memory for more than staging");
    if (offset != 0) return status;
    const std::span mapped(static_cast<char*>(*data), std::min(size, buffer.bytes));
    seen().mappings[memory] = {mapped.data(), mapped.size()};
    if (!buffer.copy_of.empty())
      capture->read_back(std::exchange(buffer.copy_of, ""),
                         mapped.first(std::min(mapped.size(), buffer.copied_bytes)));
  }
  return status;
}

void vkUnmapMemory(VkDevice device, VkDeviceMemory memory) {
  if (Capture::active() != nullptr) {
    if (const auto mapping = seen().mappings.extract(memory))
      seen().buffers[seen().owners[memory]].written = mapping.mapped();
  }
  FFTCHECK_NEXT(vkUnmapMemory)(device, memory);
}

void vkCmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                     const VkBufferCopy* regions) {
  if (Capture* capture = Capture::active())
    for (const auto& region : std::span(regions, count)) capture_copy(*capture, from, to, region);
  FFTCHECK_NEXT(vkCmdCopyBuffer)(commands, from, to, count, regions);
}

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo* info,
                              const VkAllocationCallbacks* how, VkShaderModule* shader) {
  const VkResult status = FFTCHECK_NEXT(vkCreateShaderModule)(device, info, how, shader);
  if (Capture* capture = Capture::active(); capture != nullptr && status == VK_SUCCESS) {
    seen().shaders[*shader] = capture->save(
        "shader", "spv", {reinterpret_cast<const char*>(info->pCode), info->codeSize});
  }
  return status;
}

VkResult vkCreateDescriptorSetLayout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info,
                                     const VkAllocationCallbacks* how,
                                     VkDescriptorSetLayout* layout) {
  const VkResult status = FFTCHECK_NEXT(vkCreateDescriptorSetLayout)(device, info, how, layout);
  if (Capture* capture = Capture::active(); capture != nullptr && status == VK_SUCCESS) {
    for (const auto& binding : std::span(info->pBindings, info->bindingCount)) {
      require_replayed(*capture,
                       binding.binding < info->bindingCount && binding.descriptorCount == 1 &&
                           binding.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                       "a binding that is not one storage buffer");
    }
    seen().set_sizes[*layout] = info->bindingCount;
  }
  return status;
}

VkResult vkCreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo* info,
                                const VkAllocationCallbacks* how, VkPipelineLayout* layout) {
  const VkResult status = FFTCHECK_NEXT(vkCreatePipelineLayout)(device, info, how, layout);
  if (Capture* capture = Capture::active(); capture != nullptr && status == VK_SUCCESS) {
    require_replayed(*capture, info->setLayoutCount == 1, "more than one descriptor set");
    SeenLayout& noted = seen().layouts[*layout] = {};
    if (info->setLayoutCount > 0) noted.bindings = seen().set_sizes[info->pSetLayouts[0]];
    for (const auto& range : std::span(info->pPushConstantRanges, info->pushConstantRangeCount))
      noted.push_bytes = std::max(noted.push_bytes, range.offset + range.size);
  }
  return status;
}

VkResult vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo* infos,
                                  const VkAllocationCallbacks* how, VkPipeline* pipelines) {
  Capture* capture = Capture::active();
  std::string name;
  if (capture != nullptr) {
    require_replayed(*capture, count == 1, "one call for several pipelines");
    capture_pipeline(*capture, *infos, name = capture->declare("Pipeline", "pipeline"));
  }
  const VkResult status =
      FFTCHECK_NEXT(vkCreateComputePipelines)(device, cache, count, infos, how, pipelines);
  if (capture != nullptr && status == VK_SUCCESS) {
    capture->compiled();
    capture->name(*pipelines, name);
    seen().pipelines[*pipelines] = seen().layouts[infos->layout];
  }
  return status;
}

VkResult vkAllocateDescriptorSets(VkDevice device, const VkDescriptorSetAllocateInfo* info,
                                  VkDescriptorSet* sets) {
  const VkResult status = FFTCHECK_NEXT(vkAllocateDescriptorSets)(device, info, sets);
  if (Capture::active() != nullptr && status == VK_SUCCESS)
    for (VkDescriptorSet set : std::span(sets, info->descriptorSetCount)) seen().sets.erase(set);
  return status;
}

void vkUpdateDescriptorSets(VkDevice device, uint32_t count, const VkWriteDescriptorSet* writes,
                            uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  if (Capture* capture = Capture::active()) {
    require_replayed(*capture, copy_count == 0, "a copy of a descriptor");
    for (const auto& write : std::span(writes, count)) {
      // A replay gives each dispatch a set of its own, and so would hide this mistake.
      if (seen().bound.contains(write.dstSet))
        capture->refuse(
            "the library changes a descriptor set that is in use, which Vulkan forbids");
      if (write.descriptorType != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) continue;
      for (uint32_t i = 0; i < write.descriptorCount; ++i)
        seen().sets[write.dstSet][write.dstBinding + i] = write.pBufferInfo[i];
    }
  }
  FFTCHECK_NEXT(vkUpdateDescriptorSets)(device, count, writes, copy_count, copies);
}

void vkCmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  if (Capture::active() != nullptr) seen().pipeline = pipeline;
  FFTCHECK_NEXT(vkCmdBindPipeline)(commands, point, pipeline);
}

void vkCmdBindDescriptorSets(VkCommandBuffer commands, VkPipelineBindPoint point,
                             VkPipelineLayout layout, uint32_t first, uint32_t count,
                             const VkDescriptorSet* sets, uint32_t offset_count,
                             const uint32_t* offsets) {
  if (Capture::active() != nullptr && count > 0) seen().bound.insert(seen().set = *sets);
  FFTCHECK_NEXT(vkCmdBindDescriptorSets)
  (commands, point, layout, first, count, sets, offset_count, offsets);
}

void vkCmdPushConstants(VkCommandBuffer commands, VkPipelineLayout layout,
                        VkShaderStageFlags stages, uint32_t offset, uint32_t size,
                        const void* values) {
  if (Capture::active() != nullptr) {
    std::string& pushed = seen().pushed;
    pushed.resize(std::max<std::size_t>(pushed.size(), offset + size));
    pushed.replace(offset, size, static_cast<const char*>(values), size);
  }
  FFTCHECK_NEXT(vkCmdPushConstants)(commands, layout, stages, offset, size, values);
}

void vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  if (Capture* capture = Capture::active()) return capture_dispatch(*capture, {x, y, z});

  FFTCHECK_NEXT(vkCmdDispatch)(commands, x, y, z);
}

void vkCmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                          VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t count,
                          const VkMemoryBarrier* barriers, uint32_t buffer_count,
                          const VkBufferMemoryBarrier* buffers, uint32_t image_count,
                          const VkImageMemoryBarrier* images) {
  if (Capture* capture = Capture::active()) {
    require_replayed(*capture, count > 0 && buffer_count + image_count == 0,
                     "a barrier that is not for all memory");
    for (const auto& barrier : std::span(barriers, count)) {
      capture->call(fmt::format("barrier(/*stages*/ {:#x}, {:#x}, /*access*/ {:#x}, {:#x});",
                                before, after, barrier.srcAccessMask, barrier.dstAccessMask));
    }
  }
  FFTCHECK_NEXT(vkCmdPipelineBarrier)
  (commands, before, after, flags, count, barriers, buffer_count, buffers, image_count, images);
}

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  if (Capture* capture = Capture::active()) {
    capture->call("submit();");
    seen().bound.clear();
  }
  return FFTCHECK_NEXT(vkQueueSubmit)(queue, count, infos, fence);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace fftcheck::vulkan
#endif
