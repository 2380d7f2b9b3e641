// The probe worker for Vulkan. glslang compiles its kernels, as it does VkFFT's.
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

#include <algorithm>

#include "drivers/api/worker.hpp"
#include "drivers/probes/gpu_probe.hpp"
#include "drivers/vulkan/vulkan.hpp"

namespace fftcheck::probe {
namespace {

using vulkan::check;

// glslang is built into this worker, so a failure here is ours and not the driver's.
std::vector<std::uint32_t> compile(const std::string& definitions) {
  [[maybe_unused]] static const int ready = glslang_initialize_process();
  std::string source = kernel_source;
  source.insert(source.find('\n') + 1, definitions);  // #version must come first
  glslang_input_t input{};
  input.language = GLSLANG_SOURCE_GLSL;
  input.stage = GLSLANG_STAGE_COMPUTE;
  input.client = GLSLANG_CLIENT_VULKAN;
  input.client_version = GLSLANG_TARGET_VULKAN_1_1;
  input.target_language = GLSLANG_TARGET_SPV;
  input.target_language_version = GLSLANG_TARGET_SPV_1_3;
  input.code = source.c_str();
  input.default_version = 450;
  input.default_profile = GLSLANG_NO_PROFILE;
  input.resource = glslang_default_resource();
  const Owned<glslang_shader_t*> shader(glslang_shader_create(&input), glslang_shader_delete);
  if (glslang_shader_preprocess(shader.get(), &input) == 0 ||
      glslang_shader_parse(shader.get(), &input) == 0)
    throw InternalError(glslang_shader_get_info_log(shader.get()));
  const Owned<glslang_program_t*> program(glslang_program_create(), glslang_program_delete);
  glslang_program_add_shader(program.get(), shader.get());
  if (glslang_program_link(program.get(),
                           GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT) == 0)
    throw InternalError(glslang_program_get_info_log(program.get()));
  glslang_program_SPIRV_generate(program.get(), input.stage);
  std::vector<std::uint32_t> words(glslang_program_SPIRV_get_size(program.get()));
  glslang_program_SPIRV_get(program.get(), words.data());
  return words;
}

// Calls vkCreateSomething, and owns what it made.
template <class Info, class Handle, class Destroy>
Owned<Handle> create(vulkan::Context& context,
                     VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                               Handle*),
                     const Info& info, Destroy destroy, std::string_view call) {
  Handle handle = VK_NULL_HANDLE;
  check(make(*context.handle(), &info, nullptr, &handle), call);
  return context.own(handle, destroy);
}

struct OnVulkan {
  using Context = vulkan::Context;
  static constexpr const char* api = "vulkan";

  // Our work-groups have one dimension, which may have a lower limit of its own.
  static void describe(vulkan::Device& device) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device.physical, &properties);
    const VkPhysicalDeviceLimits& limits = properties.limits;
    device.info.details["max_work_group_size"] = std::to_string(
        std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]));
  }

  static std::string program_key(const Launch& launch) {
    return "#define " + launch.kernel + "\n" +
           (launch.precision == Precision::f64 ? "#define PROBE_F64\n" : "");
  }

  struct Program {
    Program(Context& context, const Launch& launch) {
      const auto words = compile(program_key(launch));
      shader = create(context, vkCreateShaderModule,
                      {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                       words.size() * sizeof words[0], words.data()},
                      vkDestroyShaderModule, "vkCreateShaderModule");
      const std::array<VkDescriptorSetLayoutBinding, 2> bindings = {
          {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
           {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};
      set_layout = create(
          context, vkCreateDescriptorSetLayout,
          {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2, bindings.data()},
          vkDestroyDescriptorSetLayout, "vkCreateDescriptorSetLayout");
      layout = create(
          context, vkCreatePipelineLayout,
          {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, set_layout.address()},
          vkDestroyPipelineLayout, "vkCreatePipelineLayout");
    }

    Owned<VkShaderModule> shader;
    Owned<VkDescriptorSetLayout> set_layout;
    Owned<VkPipelineLayout> layout;
  };

  class Kernel {
   public:
    Kernel(Context& context, const Program& program, const Launch& launch, vulkan::Buffer& input,
           vulkan::Buffer& output)
        : context_(context), layout_(program.layout.get()), groups_(launch.groups) {
      create_pipeline(program.shader.get(), launch.work_group);
      bind(program.set_layout.get(), *input.data(), *output.data());
    }

    void enqueue() {
      VkCommandBuffer commands = *context_.commands();
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0,
                              nullptr);
      vkCmdDispatch(commands, groups_, 1, 1);
    }

   private:
    void create_pipeline(VkShaderModule shader, std::uint32_t work_group) {
      const VkSpecializationMapEntry entry{0, 0, sizeof work_group};
      const VkSpecializationInfo size{1, &entry, sizeof work_group, &work_group};
      VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
      info.stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                    nullptr,
                    0,
                    VK_SHADER_STAGE_COMPUTE_BIT,
                    shader,
                    "main",
                    &size};
      info.layout = layout_;
      VkPipeline pipeline = VK_NULL_HANDLE;
      check(vkCreateComputePipelines(*context_.handle(), VK_NULL_HANDLE, 1, &info, nullptr,
                                     &pipeline),
            "vkCreateComputePipelines");
      pipeline_ = context_.own(pipeline, vkDestroyPipeline);
    }

    void bind(VkDescriptorSetLayout set_layout, VkBuffer input, VkBuffer output) {
      const VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2};
      pool_ = create(context_, vkCreateDescriptorPool,
                     {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &room},
                     vkDestroyDescriptorPool, "vkCreateDescriptorPool");
      const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             nullptr, pool_.get(), 1, &set_layout};
      check(vkAllocateDescriptorSets(*context_.handle(), &info, &set_), "vkAllocateDescriptorSets");
      for (const std::uint32_t binding : {0U, 1U}) {
        const VkDescriptorBufferInfo buffer{binding == 0 ? input : output, 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, binding};
        write.descriptorCount = 1;
        write.descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
        write.pBufferInfo = &buffer;
        vkUpdateDescriptorSets(*context_.handle(), 1, &write, 0, nullptr);
      }
    }

    Context& context_;
    VkPipelineLayout layout_;
    std::uint32_t groups_;
    Owned<VkPipeline> pipeline_;
    Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
  };
};

}  // namespace
}  // namespace fftcheck::probe

int main() { return fftcheck::serve<fftcheck::probe::GpuProbeDriver<fftcheck::probe::OnVulkan>>(); }
