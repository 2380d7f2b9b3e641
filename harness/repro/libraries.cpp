#include "harness/repro/libraries.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "drivers/clfft/parameters.hpp"
#include "drivers/cufft/parameters.hpp"
#include "harness/repro/vkfft_fields.hpp"

namespace fftcheck::repro {
namespace {

// The program names a device with its driver, since two drivers may offer the same one.
void use_api(const Subject& subject, const std::string& api, Values& values) {
  static const Facts titles = {{"opencl", "OpenCL"},
                               {"vulkan", "Vulkan"},
                               {"cuda", "CUDA"},
                               {"hip", "HIP"},
                               {"host", "Memory"}};
  values.flag(api);
  values.set("api", api);
  values.set("api_name", titles.at(api));
  values.parts["api"] = "api_" + (api == "hip" ? "cuda" : api);
  values.flag("has_devices", api != "host");
  std::string device = subject.header.key.device;
  if (api == "opencl") device += " on " + subject.fact("device", "platform");
  if (api == "vulkan") device += " on " + subject.fact("device", "driver_name");
  values.set("device", string_literal(device.substr(0, 500)));
  if (subject.header.key.instance > 0) values.set("instance", subject.header.key.instance);
}

void use_library(const std::string& name, const std::string& title, Values& values) {
  values.parts["library"] = "library_" + name;
  values.set("title", title);
}

// Adds a step's entry to `list`, with its plan and the condition under which it runs.
Values& add_step(const Subject& subject, const Step& step, bool shared_plan,
                 const std::string& list, Values& values) {
  Values& entry = values.add(list);
  entry.set("plan", step.back && !shared_plan ? "plan_back" : "plan");
  if (subject.c.roundtrip) entry.set("when", step.back ? "if (sign > 0) " : "if (sign < 0) ");
  return entry;
}

void describe_xt_plan(const cufft::Parameters& p, bool hip, Values& plan) {
  static const std::map<Precision, const char*> suffixes = {{Precision::f16, "16F"},
                                                            {Precision::bf16, "16BF"},
                                                            {Precision::f32, "32F"},
                                                            {Precision::f64, "64F"}};
  const auto type = [&](bool complex) {
    return fmt::format("{}_{}_{}", hip ? "HIP" : "CUDA", complex ? 'C' : 'R',
                       suffixes.at(p.precision));
  };
  plan.set("rank", p.n.size());
  plan.set("n", comma_list(p.n));
  plan.flag("advanced", !p.in.embed.empty());
  plan.set("inembed", comma_list(p.in.embed));
  plan.set("onembed", comma_list(p.out.embed));
  plan.set("istride", p.in.stride);
  plan.set("ostride", p.out.stride);
  plan.set("idist", p.in.distance);
  plan.set("odist", p.out.distance);
  plan.set("itype", type(p.in.complex));
  plan.set("otype", type(p.out.complex));
  plan.set("execution_type", type(true));
  plan.set("batch", p.batch);
}

std::string describe_xt(const Subject& subject, cufft::Library library, Values& values) {
  const bool hip = library == cufft::Library::hipfft;
  use_api(subject, hip ? "hip" : "cuda", values);
  use_library("xt", hip ? "hipFFT" : "cuFFT", values);
  values.flag(subject.header.key.backend);
  values.set("xt", subject.header.key.backend);
  const auto pointer = [](int buffer, std::uint64_t offset) {
    return offset == 0 ? fmt::format("buffers[{}]", buffer)
                       : fmt::format("(char*)buffers[{}] + {}", buffer, offset);
  };
  for (const Step& step : subject.steps) {
    const auto p = cufft::parameters_for(step.c, library);
    const bool shared = step.back && p == cufft::parameters_for(subject.steps[0].c, library);
    if (!shared) describe_xt_plan(p, hip, add_step(subject, step, false, "plans", values));
    Values& call = add_step(subject, step, shared, "calls", values);
    call.set("from", pointer(source_buffer(subject, step), p.in.offset_bytes));
    call.set("to", pointer(target_buffer(subject, step), p.out.offset_bytes));
  }
  return hip ? "ROCm with hipFFT; set ROCM_PATH if it is not in /opt/rocm."
             : "the CUDA toolkit. LD_LIBRARY_PATH chooses which cuFFT is loaded.";
}

void describe_clfft_plan(const clfft::Parameters& p, Values& plan) {
  const auto describe_side = [&](const std::string& name, const clfft::Side& side) {
    plan.set(name + "_layout", side.elements == clfft::Elements::real ? "CLFFT_REAL"
                               : side.elements == clfft::Elements::hermitian
                                   ? "CLFFT_HERMITIAN_INTERLEAVED"
                                   : "CLFFT_COMPLEX_INTERLEAVED");
    plan.set(name + "_strides", comma_list(side.strides));
    plan.set(name + "_distance", side.distance);
  };
  describe_side("in", p.in);
  describe_side("out", p.out);
  plan.set("rank", fmt::format("CLFFT_{}D", p.lengths.size()));
  plan.set("lengths", comma_list(p.lengths));
  plan.set("precision", p.double_precision ? "CLFFT_DOUBLE" : "CLFFT_SINGLE");
  plan.set("location", p.inplace ? "CLFFT_INPLACE" : "CLFFT_OUTOFPLACE");
  plan.set("batch", p.batch);
}

std::string describe_clfft(const Subject& subject, Values& values) {
  use_api(subject, "opencl", values);
  use_library("clfft", "clFFT", values);
  values.flag("clfft");
  for (const Step& step : subject.steps) {
    const auto p = clfft::parameters_for(step.c);
    const bool shared = step.back && p == clfft::parameters_for(subject.steps[0].c);
    if (!shared) describe_clfft_plan(p, add_step(subject, step, false, "plans", values));
    Values& call = add_step(subject, step, shared, "calls", values);
    call.set("from", fmt::format("&buffers[{}]", source_buffer(subject, step)));
    call.set("to",
             p.inplace ? "nullptr" : fmt::format("&buffers[{}]", target_buffer(subject, step)));
  }
  return "clFFT and OpenCL (on Debian, libclfft-dev and ocl-icd-opencl-dev).";
}

// FFTW takes our layouts as they are, so it has no mapping to print.
void describe_fftw_plan(const Case& c, const std::string& prefix, Values& plan) {
  const Layout in = input_layout(c), out = output_layout(c);
  const std::string real = c.precision == Precision::f64 ? "double" : "float";
  plan.set("in_type", in.complex ? prefix + "_complex" : real);
  plan.set("out_type", out.complex ? prefix + "_complex" : real);
  plan.set("in_offset", in.offset);
  plan.set("out_offset", out.offset);
  plan.set("idist", in.distance);
  plan.set("odist", out.distance);
  plan.set("batch", c.batch);
  plan.set("rank", c.shape.size());
  plan.set("n", comma_list(c.shape));
  std::vector<std::string> axes;
  for (std::size_t i = 0; i < c.shape.size(); ++i)
    axes.push_back(fmt::format("{{{}, {}, {}}}", c.shape[i], in.strides[i], out.strides[i]));
  plan.set("axes", join(axes, ", "));
  if (is_r2r(c.kind)) {
    constexpr std::array shifts = {"00", "10", "01", "11"};
    const auto kind =
        fmt::format("FFTW_R{}DFT{}", is_dst(c.kind) ? 'O' : 'E', shifts.at(r2r_type(c.kind) - 1));
    plan.set("kinds", join(std::vector(c.shape.size(), kind), ", "));
    plan.set("function", "r2r");
    plan.set("more", "kinds, ");
  } else if (is_halved(c.kind)) {
    plan.set("function", fmt::format("dft_{}", name_of(c.kind)));
  } else {
    plan.set("function", "dft");
    plan.set("more", c.inverse ? "FFTW_BACKWARD, " : "FFTW_FORWARD, ");
  }
}

std::string describe_fftw(const Subject& subject, Values& values) {
  use_api(subject, "host", values);
  use_library("fftw", "FFTW", values);
  const std::string prefix = subject.c.precision == Precision::f64 ? "fftw" : "fftwf";
  values.set("fftw", prefix);
  const auto used = subject.result.settings.find("interface");
  values.flag("guru", used == subject.result.settings.end() || used->second != "advanced");
  for (const Step& step : subject.steps) {
    Values& plan = add_step(subject, step, false, "plans", values);
    plan.set("from", source_buffer(subject, step));
    plan.set("to", target_buffer(subject, step));
    describe_fftw_plan(step.c, prefix, plan);
  }
  return "FFTW 3 (on Debian, libfftw3-dev).";
}

}  // namespace

std::string describe_library(const Subject& subject, Values& values) {
  const std::string& backend = subject.header.key.backend;
  if (!subject.fact("worker", "command").empty())
    throw Unsupported("the case ran in a worker given by --worker, whose calls are not known");
  if (backend == "cufft") return describe_xt(subject, cufft::Library::cufft, values);
  if (backend == "hipfft") return describe_xt(subject, cufft::Library::hipfft, values);
  if (backend == "clfft") return describe_clfft(subject, values);
  if (backend == "fftw") return describe_fftw(subject, values);
  for (const auto api : {vkfft::Api::vulkan, vkfft::Api::opencl, vkfft::Api::cuda}) {
    const std::string name(name_of(api));
    if (backend != "vkfft-" + name) continue;
    use_api(subject, name, values);
    use_library("vkfft", "VkFFT on " + values.texts.at("api_name"), values);
    return describe_vkfft(subject, api, values);
  }
  throw Unsupported(
      fmt::format("the back end {} stands for no vendor's library", in_quotes(backend)));
}

}  // namespace fftcheck::repro
