// The plans and executions of cuFFT, and of hipFFT, which has the same functions and constants.
#include "drivers/record/audit/plans.hpp"

namespace fftcheck::record {
namespace {

// The calls that copy data in the order of a stream. HIP has the first five under other names.
enum StreamCall {
  query,
  capturing,
  swap_mode,
  to_host,
  synchronize,
  current,
  push,
  pop,
  ordinal,
  device_name
};
constexpr std::array<std::string_view, 10> cuda_calls = {
    "cuStreamQuery",        "cuStreamIsCapturing", "cuThreadExchangeStreamCaptureMode",
    "cuMemcpyDtoHAsync_v2", "cuStreamSynchronize", "cuCtxGetCurrent",
    "cuCtxPushCurrent_v2",  "cuCtxPopCurrent_v2",  "cuCtxGetDevice",
    "cuDeviceGetName"};
constexpr std::array<std::string_view, 5> hip_calls = {
    "hipStreamQuery", "hipStreamIsCapturing", "hipThreadExchangeStreamCaptureMode",
    "hipMemcpyDtoHAsync", "hipStreamSynchronize"};
constexpr int not_ready = 600, relaxed_capture = 2;
Copy cuda, hip;

enum Maker { by_rank_1 = 1, by_rank_2, by_rank_3, by_many, by_many_64, by_types };

bool is_hip(const Invocation& call) { return call.binding.name[0] == 'h'; }

// A handle is an int in cuFFT, and in hipFFT over it. Over rocFFT it is a pointer.
bool has_wide_handles(const Invocation& call) { return is_hip(call) && hip.functions[query] != 0; }

Word key_in(const Invocation& call) {
  return call.binding.key_of(has_wide_handles(call) ? call.words[0]
                                                    : static_cast<unsigned>(call.words[0]));
}

Word key_returned(const Invocation& call) {
  return call.binding.key_of(has_wide_handles(call) ? *pointer<Word>(call.words[0])
                                                    : *pointer<unsigned>(call.words[0]));
}

// A cufftType has a bit for f64, and its low digit gives the kind.
void set_type(Call& made, int type) {
  made.kind = type % 16 == 0xa ? "r2c" : type % 16 == 0xc ? "c2r" : "c2c";
  made.precision = (type & 0x40) != 0 ? "f64" : "f32";
  made.scalar_bytes = (type & 0x40) != 0 ? 8 : 4;
}

struct DataType {
  int real, complex, bytes;
  std::string_view name;
};
constexpr std::array<DataType, 4> data_types = {
    {{0, 4, 4, "f32"}, {1, 5, 8, "f64"}, {2, 6, 2, "f16"}, {14, 15, 2, "bf16"}}};

void set_data_types(Call& made, int in, int out, int execution) {
  for (const DataType& type : data_types) {
    if (execution != type.complex && execution != type.real) continue;
    made.kind = in == type.real ? "r2c" : out == type.real ? "c2r" : "c2c";
    made.precision = type.name;
    made.scalar_bytes = type.bytes;
    if ((in == type.complex && (out == type.complex || out == type.real)) ||
        (in == type.real && out == type.complex))
      return;
  }
  made.limit = "its input, output and arithmetic do not have one precision";
}

void read_many(Arguments& arguments, int maker, PlanFacts& facts) {
  Call& made = facts.call;
  const auto number = [&] {
    return maker == by_many ? arguments.integer() : static_cast<std::int64_t>(arguments.word());
  };
  const auto element = [&](Word array, std::size_t i) {
    return maker == by_many ? pointer<int>(array)[i] : pointer<std::int64_t>(array)[i];
  };
  const int rank = arguments.integer();
  const Word lengths = arguments.word();
  for (int axis = 0; axis < rank; ++axis) made.axes.add({element(lengths, axis)});
  Dim items;
  const auto read_side = [&](std::int64_t Dim::*stride) {
    const Word embed = arguments.word();
    std::int64_t step = number();
    items.*stride = number();
    facts.basic_layout |= embed == 0;
    for (std::size_t axis = made.axes.view().size(); embed != 0 && axis-- > 0;) {
      made.axes.all[axis].*stride = step;
      if (axis > 0) step *= element(embed, axis);
    }
    return maker == by_types ? arguments.integer() : 0;
  };
  const int in_type = read_side(&Dim::in), out_type = read_side(&Dim::out);
  if (maker != by_types) set_type(made, arguments.integer());
  items.length = number();
  made.batch.add(items);
  if (maker != by_types) return;
  arguments.word();
  set_data_types(made, in_type, out_type, arguments.integer());
}

void read_by_rank(Arguments& arguments, int rank, PlanFacts& facts) {
  for (int axis = 0; axis < rank; ++axis) facts.call.axes.add({arguments.integer()});
  set_type(facts.call, arguments.integer());
  facts.call.batch.add({rank == 1 ? arguments.integer() : 1});
  facts.basic_layout = true;
}

// Gives the plan of a call that succeeded to `change`.
template <class Change>
Word after_success(const Invocation& call, bool creates, Change change) {
  const Word result = call.forward();
  if (static_cast<int>(result) != 0) return result;
  if (Plan* plan = creates ? new_plan(key_returned(call)) : plan_for(key_in(call))) {
    change(plan->facts);
    plan->forget_uses();
  }
  return result;
}

Word on_cufft_plan(const Invocation& call) {
  const int maker = call.binding.details[0];
  return after_success(call, call.binding.details[1] != 0, [&](PlanFacts& facts) {
    facts.call = {};
    facts.basic_layout = false;
    Arguments arguments(call);
    arguments.word();
    if (maker < by_many) {
      read_by_rank(arguments, maker, facts);
    } else {
      read_many(arguments, maker, facts);
    }
    facts.described = true;
    // The thread that executes it may have no context yet.
    if (cuda.functions[query] != 0 && cuda.functions[current] != 0)
      status_of(cuda.functions[current], &facts.context);
  });
}

Word on_cufft_create(const Invocation& call) {
  return after_success(call, true, [](PlanFacts& /*facts*/) {});
}

Word on_cufft_destroy(const Invocation& call) {
  forget_plan(key_in(call));
  return call.forward();
}

// Frameworks call this before every execution, and it changes no case.
Word on_cufft_stream(const Invocation& call) {
  const Word result = call.forward();
  if (Plan* plan = static_cast<int>(result) == 0 ? find_plan(key_in(call)) : nullptr)
    plan->facts.stream = call.words[1];
  return result;
}

Word on_cufft_scale(const Invocation& call) {
  return after_success(call, false, [&](PlanFacts& facts) { facts.scales[0] = call.real; });
}

// The details are the place of the callback's type among the arguments, and whether it is set.
Word on_cufft_callback(const Invocation& call) {
  const unsigned bit = 1U << call.words[call.binding.details[0]] % 32;
  return after_success(call, false, [&](PlanFacts& facts) {
    facts.callbacks = call.binding.details[1] != 0 ? facts.callbacks | bit : facts.callbacks & ~bit;
  });
}

// A callback that is linked into the plan cannot be cleared. Its function has had two signatures,
// and in CUDA 12 its name has a version in it.
Word on_linked_callback(const Invocation& call) {
  return after_success(call, false, [](PlanFacts& facts) { facts.callbacks |= 1U << 31; });
}

void pack(Call& made, Role role, std::int64_t Dim::*stride) {
  std::int64_t step = 1;
  for (std::size_t axis = made.axes.view().size(); axis-- > 0;) {
    Dim& dim = made.axes.all[axis];
    dim.*stride = step;
    const bool padded = made.inplace && !made.is_complex(role) && &dim == &made.axes.view().back();
    step *= padded ? 2 * (dim.length / 2 + 1) : made.extent(role, axis);
  }
  made.batch.all[0].*stride = step;
}

// The details are the cufftType that the function is for, if any, and whether it takes descriptors.
class CufftExecution final : public Execution {
 public:
  explicit CufftExecution(const Invocation& invocation)
      : Execution(invocation, find_plan(key_in(invocation))) {
    buffers = {{call.words[1]}, {call.words[2]}};
    inplace = call.words[1] == call.words[2];
    // A real transform may be given none, and then this only picks one of two equal uses.
    backward = static_cast<int>(call.words[3]) > 0;
  }

  Call describe() const override {
    Call made = plan->facts.call;
    made.inplace = inplace;
    made.backward = backward && made.kind.view() == "c2c";
    made.scale = plan->facts.scales[0];
    if (plan->facts.basic_layout) {
      pack(made, Role::input, &Dim::in);
      pack(made, Role::output, &Dim::out);
    }
    const bool real = made.kind.view() != "c2c";
    made.keeps_input = is_hip(call) ? !real : made.kind.view() != "c2r";
    made.pairs_rows = real && !made.axes.view().empty() && made.axes.view().back().length % 2 == 1;
    if (call.binding.details[1] != 0) made.limit = "it is spread over several GPUs";
    return made;
  }

  std::optional<Skip> settle(bool /*before*/, double seconds) override {
    if (api().functions[query] == 0) return Skip::unreadable;
    const Visit visit(*this);
    int capture = 0;
    if (ask(capturing, plan->facts.stream, &capture) != 0 || capture != 0) return Skip::captured;
    int state = 0;
    if (!wait_until(seconds, [&] { return (state = ask(query, plan->facts.stream)) != not_ready; }))
      return Skip::busy;
    return state == 0 ? std::nullopt : std::optional(Skip::unreadable);
  }

  const void* fetch(Word buffer, std::int64_t offset, std::size_t bytes, void* staging) override {
    const Visit visit(*this);
    return ask(to_host, staging, buffer + offset, bytes, plan->facts.stream) == 0 &&
                   ask(synchronize, plan->facts.stream) == 0
               ? staging
               : nullptr;
  }

  void annotate(SampleHeader& header) override {
    if (const int type = call.binding.details[0]; type != 0) {
      Call meant;
      set_type(meant, type);
      if (meant.kind.view() != plan->facts.call.kind.view() ||
          meant.precision.view() != plan->facts.call.precision.view())
        header.misuse = "this function does not execute plans of that kind and precision";
    }
    const auto complex_bytes = 2 * static_cast<Word>(plan->facts.call.scalar_bytes);
    if (!is_hip(call) && (buffers.in[0] | buffers.out[0]) % complex_bytes != 0)
      header.misuse = "both pointers must be aligned like a complex value, also on a real side";
    const Visit visit(*this);
    if (int device = 0; &api() == &cuda && ask(ordinal, &device) == 0)
      ask(device_name, header.device.letters.data(), std::ssize(header.device.letters) - 1, device);
  }

 private:
  // While it lives, this thread is in the plan's context, and cannot spoil the capture of a graph
  // that another thread has begun.
  class Visit {
   public:
    explicit Visit(const CufftExecution& execution) : execution_(execution) {
      const Word context = execution.plan->facts.context;
      pushed_ = &execution.api() == &cuda && context != 0 && execution.ask(push, context) == 0;
      execution.ask(swap_mode, &mode_);
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      execution_.ask(swap_mode, &mode_);
      if (Word context = 0; pushed_) execution_.ask(pop, &context);
    }

   private:
    const CufftExecution& execution_;
    int mode_ = relaxed_capture;
    bool pushed_;
  };

  const Copy& api() const { return has_wide_handles(call) ? hip : cuda; }

  template <class... Given>
  int ask(StreamCall which, Given... given) const {
    const Word function = api().functions[which];
    return function != 0 ? status_of(function, given...) : -1;
  }
};

Word on_cufft_execute(const Invocation& call) { return CufftExecution(call).run(); }

std::optional<Hook> hook_in_cufft(std::string_view word) {
  if (word.find("fftXtSetJITCallback") != word.npos) return Hook{on_linked_callback};
  const bool has_int_handles = take(word, "cufft");
  if (!has_int_handles && !take(word, "hipfft")) return std::nullopt;
  if (word == "Create") return Hook{on_cufft_create};
  if (word == "Destroy") return Hook{on_cufft_destroy};
  if (word == "SetStream") return Hook{on_cufft_stream};
  if (word == "ExtPlanScaleFactor") return Hook{on_cufft_scale};
  if (word == "XtSetCallback") return Hook{on_cufft_callback, {2, 1}};
  if (word == "XtClearCallback") return Hook{on_cufft_callback, {1, 0}};
  if (word == "XtMakePlanMany") return Hook{on_cufft_plan, {by_types}};
  const bool descriptors = take(word, "XtExecDescriptor");
  if (descriptors || take(word, "XtExec") || take(word, "Exec")) {
    constexpr std::array<std::pair<std::string_view, int>, 7> types = {{{"", 0},
                                                                        {"C2C", 0x29},
                                                                        {"R2C", 0x2a},
                                                                        {"C2R", 0x2c},
                                                                        {"Z2Z", 0x69},
                                                                        {"D2Z", 0x6a},
                                                                        {"Z2D", 0x6c}}};
    for (const auto& [suffix, type] : types) {
      if (word == suffix)
        return Hook{on_cufft_execute,
                    {type, descriptors},
                    false,
                    has_int_handles ? Shortcut::by_number : Shortcut::none};
    }
  }
  const bool creates = !take(word, "Make");
  constexpr std::array<std::string_view, 5> makers = {"Plan1d", "Plan2d", "Plan3d", "PlanMany",
                                                      "PlanMany64"};
  for (int maker = by_rank_1; maker <= by_many_64; ++maker) {
    if (word == makers[maker - 1]) return Hook{on_cufft_plan, {maker, creates}};
  }
  return std::nullopt;
}

constexpr std::array cufft_signs = {
    Watch{"cufftExecC2C", "cuFFT", "cufft", "FFTCHECK_CUFFT_LIBRARY", hook_in_cufft},
    Watch{"hipfftExecC2C", "hipFFT", "hipfft", "FFTCHECK_HIPFFT_LIBRARY", hook_in_cufft},
    Watch{.sign = cuda_calls[query], .needs = cuda_calls, .runtime = &cuda},
    Watch{.sign = hip_calls[query], .needs = hip_calls, .runtime = &hip}};

}  // namespace

std::span<const Watch> cufft_watches() { return cufft_signs; }

}  // namespace fftcheck::record
