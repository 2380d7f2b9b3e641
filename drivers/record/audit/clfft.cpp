// clFFT's plans and executions. A plan is put together by many calls, so it is read back whole.
#include "drivers/record/audit/plans.hpp"

namespace fftcheck::record {
namespace {

enum Getter {
  get_dim,
  get_length,
  get_in,
  get_out,
  get_distance,
  get_batch,
  get_precision,
  get_layout,
  get_place,
  get_transposed,
  get_scale
};
constexpr std::array<std::string_view, 11> clfft_getters = {
    "clfftGetPlanDim",        "clfftGetPlanLength",
    "clfftGetPlanInStride",   "clfftGetPlanOutStride",
    "clfftGetPlanDistance",   "clfftGetPlanBatchSize",
    "clfftGetPlanPrecision",  "clfftGetLayout",
    "clfftGetResultLocation", "clfftGetPlanTransposeResult",
    "clfftGetPlanScale"};
enum ClfftLayout { complex_planar = 2, hermitian_planar = 4, real_layout = 5 };

enum QueueCall { marker, flush, event_info, release_event, read_buffer, queue_info, device_info };
constexpr std::array<std::string_view, 7> opencl_calls = {"clEnqueueMarkerWithWaitList",
                                                          "clFlush",
                                                          "clGetEventInfo",
                                                          "clReleaseEvent",
                                                          "clEnqueueReadBuffer",
                                                          "clGetCommandQueueInfo",
                                                          "clGetDeviceInfo"};
constexpr unsigned execution_status = 0x11D3, queue_device = 0x1091, name_of_device = 0x102B;
Copy opencl;

// Baking drops the axes of length 1, so this comes before it.
void read_back(const Invocation& call, Plan& plan) {
  if (plan.facts.described) return;
  bool answered = true;
  const auto get = [&](Getter which, auto... places) {
    const Word function = call.binding.copy->functions[which];
    answered = answered && function != 0 && status_of(function, call.words[0], places...) == 0;
  };
  int rank = 0, unused = 0, precision = 0, from = 0, to = 0, place = 0, transposed = 0;
  std::array<std::int64_t, 3> lengths{}, in{}, out{};
  Dim items;
  get(get_dim, &rank, &unused);
  if (rank > std::ssize(lengths)) return;
  get(get_length, rank, lengths.data());
  get(get_in, rank, in.data());
  get(get_out, rank, out.data());
  get(get_distance, &items.in, &items.out);
  get(get_batch, &items.length);
  get(get_precision, &precision);
  get(get_layout, &from, &to);
  get(get_place, &place);
  get(get_transposed, &transposed);
  for (const int backward : {0, 1}) {
    // The default is a double, which only comes back rounded.
    float scale = 1;
    get(get_scale, 2 * backward - 1, &scale);
    if (static_cast<float>(plan.facts.scales[backward]) != scale)
      plan.facts.scales[backward] = scale;
  }
  Call& made = plan.facts.call = {};
  while (rank-- > 0) made.axes.add({lengths[rank], in[rank], out[rank]});
  made.batch.add(items);
  made.kind = from == real_layout ? "r2c" : to == real_layout ? "c2r" : "c2c";
  made.precision = precision % 2 == 0 ? "f64" : "f32";
  made.scalar_bytes = precision % 2 == 0 ? 8 : 4;
  made.planar_in = from == complex_planar || from == hermitian_planar;
  made.planar_out = to == complex_planar || to == hermitian_planar;
  made.inplace = place == 1;
  made.pairs_rows = made.kind.view() != "c2c";
  made.may_flush = true;
  if (transposed == 2) made.limit = "it asks clFFT to transpose the result";
  plan.facts.described = answered;
}

double inverse_of_points(std::span<const std::int64_t> lengths) {
  double points = 1;
  for (const auto length : lengths) points *= static_cast<double>(length);
  return 1 / points;
}

Word on_clfft_create(const Invocation& call) {
  const Word result = call.forward();
  if (static_cast<int>(result) != 0) return result;
  if (Plan* plan = new_plan(call.binding.key_of(*pointer<Word>(call.words[0])))) {
    plan->facts.scales[1] = inverse_of_points(
        {pointer<std::int64_t>(call.words[3]), static_cast<unsigned>(call.words[2])});
  }
  return result;
}

Word on_clfft_copy(const Invocation& call) {
  const Word result = call.forward();
  if (static_cast<int>(result) != 0) return result;
  const Plan* original = find_plan(call.binding.key_of(call.words[2]));
  Plan* copy = new_plan(call.binding.key_of(*pointer<Word>(call.words[0])));
  if (original != nullptr && copy != nullptr) copy->facts.scales = original->facts.scales;
  return result;
}

enum Setting { other_setting, scale_setting, callback_setting };

Word on_clfft_set(const Invocation& call) {
  const Word result = call.forward();
  Plan* plan = find_plan(call.binding.key_of(call.words[0]));
  if (plan == nullptr || static_cast<int>(result) != 0) return result;
  if (call.binding.details[0] == callback_setting) plan->facts.callbacks = 1;
  // From here on the float that comes back is exact.
  if (call.binding.details[0] == scale_setting)
    plan->facts.scales[static_cast<int>(call.words[1]) > 0] = 1;
  plan->facts.described = false;
  plan->forget_uses();
  return result;
}

Word on_clfft_bake(const Invocation& call) {
  if (Plan* plan = find_plan(call.binding.key_of(call.words[0]))) read_back(call, *plan);
  return call.forward();
}

Word on_clfft_destroy(const Invocation& call) {
  if (call.words[0] != 0) forget_plan(call.binding.key_of(*pointer<Word>(call.words[0])));
  return call.forward();
}

class ClfftExecution final : public Execution {
 public:
  explicit ClfftExecution(const Invocation& invocation)
      : Execution(invocation, find_plan(invocation.binding.key_of(invocation.words[0]))) {
    has_addresses = false;
    if (plan == nullptr) return;
    read_back(call, *plan);
    const Call& made = plan->facts.call;
    backward = static_cast<int>(call.words[1]) > 0;
    const Word *in = pointer<Word>(call.words[7]),
               *out = made.inplace ? in : pointer<Word>(call.words[8]);
    if (in != nullptr) std::copy_n(in, made.planes(Role::input), buffers.in.begin());
    if (out != nullptr) std::copy_n(out, made.planes(Role::output), buffers.out.begin());
  }

  Call describe() const override {
    Call made = plan->facts.call;
    made.backward = backward && made.kind.view() == "c2c";
    // A real transform has one direction, whichever is asked for.
    const bool goes_back = made.backward || made.kind.view() == "c2r";
    made.scale = plan->facts.scales[goes_back];
    double points = 1;
    for (const Dim& axis : made.axes.view()) points *= static_cast<double>(axis.length);
    made.normalize = goes_back && made.scale != 1 && made.scale == 1 / points;
    if (made.normalize) made.scale = 1;
    return made;
  }

  std::optional<Skip> settle(bool before, double seconds) override {
    if (opencl.functions[marker] == 0 || call.words[3] == 0) return Skip::unreadable;
    // With no events listed, a marker waits for all that is in the queue.
    const auto events = before ? static_cast<unsigned>(call.words[4]) : 0;
    Word event = 0;
    if (ask(marker, queue(), events, events > 0 ? call.words[5] : 0, &event) != 0)
      return Skip::unreadable;
    ask(flush, queue());
    int state = -1;
    wait_until(seconds, [&] {
      return ask(event_info, event, execution_status, sizeof state, &state, nullptr) != 0 ||
             state <= 0;
    });
    ask(release_event, event);
    if (state == 0) return std::nullopt;
    return state > 0 ? Skip::busy : Skip::unreadable;
  }

  const void* fetch(Word buffer, std::int64_t offset, std::size_t bytes, void* staging) override {
    return ask(read_buffer, queue(), buffer, 1, offset, bytes, staging, 0, nullptr, nullptr) == 0
               ? staging
               : nullptr;
  }

  void annotate(SampleHeader& header) override {
    Word device = 0;
    auto& letters = header.device.letters;
    if (ask(queue_info, queue(), queue_device, sizeof device, &device, nullptr) == 0)
      ask(device_info, device, name_of_device, letters.size() - 1, letters.data(), nullptr);
  }

 private:
  Word queue() const { return *pointer<Word>(call.words[3]); }

  template <class... Given>
  static int ask(QueueCall which, Given... given) {
    return status_of(opencl.functions[which], given...);
  }
};

Word on_clfft_enqueue(const Invocation& call) { return ClfftExecution(call).run(); }

std::optional<Hook> hook_in_clfft(std::string_view name) {
  if (!take(name, "clfft")) return std::nullopt;
  if (name == "CreateDefaultPlan") return Hook{on_clfft_create};
  if (name == "CopyPlan") return Hook{on_clfft_copy};
  if (name == "BakePlan") return Hook{on_clfft_bake};
  if (name == "DestroyPlan") return Hook{on_clfft_destroy};
  if (name == "EnqueueTransform") return Hook{on_clfft_enqueue};
  if (name == "SetPlanScale") return Hook{on_clfft_set, {scale_setting}};
  if (name == "SetPlanCallback") return Hook{on_clfft_set, {callback_setting}};
  if (name.starts_with("Set") && name != "Setup") return Hook{on_clfft_set, {other_setting}};
  return std::nullopt;
}

constexpr std::array clfft_signs = {
    Watch{"clfftEnqueueTransform", "clFFT", "clfft", "LD_PRELOAD", hook_in_clfft, clfft_getters},
    Watch{.sign = opencl_calls[marker], .needs = opencl_calls, .runtime = &opencl}};

}  // namespace

std::span<const Watch> clfft_watches() { return clfft_signs; }

}  // namespace fftcheck::record
