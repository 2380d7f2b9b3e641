// FFTW's planners and executors, in every precision, from C and from Fortran.
#include "drivers/record/audit/plans.hpp"

namespace fftcheck::record {
namespace {

// A plan's form is its family, plus `split` if real and imaginary parts lie apart.
enum Form { dft, r2c, c2r, r2r, split = 4, any_form = 8 };
enum Interface { rank_1 = 1, rank_2, rank_3, any_rank, many, guru, guru64 };

constexpr unsigned destroy_input = 1, preserve_input = 16;
constexpr int hc2r = 1;

struct FftwPrecision {
  std::string_view c_prefix, fortran_prefix, name;
  int bytes;
};
constexpr std::array<FftwPrecision, 4> fftw_precisions = {{{"fftw_", "dfftw_", "f64", 8},
                                                           {"fftwf_", "sfftw_", "f32", 4},
                                                           {"fftwl_", "lfftw_", "long-double", 16},
                                                           {"fftwq_", "qfftw_", "quad", 16}}};
// In the order of fftw_r2r_kind.
constexpr std::array<std::string_view, 11> r2r_kinds = {
    "r2hc", "hc2r", "dht", "dct1", "dct3", "dct2", "dct4", "dst1", "dst3", "dst2", "dst4"};

int planes_in(int form) { return form == (split | dft) || form == (split | c2r) ? 2 : 1; }
int planes_out(int form) { return form == (split | dft) || form == (split | r2c) ? 2 : 1; }

Buffers read_buffers(Arguments& arguments, int form) {
  Buffers buffers;
  for (int i = 0; i < planes_in(form); ++i) buffers.in[i] = arguments.word();
  for (int i = 0; i < planes_out(form); ++i) buffers.out[i] = arguments.word();
  return buffers;
}

// Turns the arguments of any planner into the facts of its plan.
class PlannerReader {
 public:
  PlannerReader(const Invocation& call, PlanFacts& facts)
      : arguments_(call),
        facts_(facts),
        made_(facts.call),
        fortran_(call.binding.by_reference),
        interface_(call.binding.details[1]),
        family_(call.binding.details[0] % split) {
    const FftwPrecision& precision = fftw_precisions[call.binding.details[2]];
    facts.form = call.binding.details[0];
    made_.kind = std::array{"c2c", "r2c", "c2r", "r2r"}[family_];
    made_.precision = precision.name;
    made_.scalar_bytes = precision.bytes;
    if (precision.bytes > 8) made_.limit = "no case has a precision above f64";
    made_.planar_in = planes_in(facts.form) == 2;
    made_.planar_out = planes_out(facts.form) == 2;
    // The program may have told the processor to.
    made_.may_flush = true;
  }

  void read() {
    if (fortran_) arguments_.word();
    if (interface_ >= guru) {
      read_guru_dims(made_.axes);
      read_guru_dims(made_.batch);
      facts_.buffers = read_buffers(arguments_, facts_.form);
    } else {
      read_lengths();
      read_arrays();
    }
    made_.inplace = facts_.buffers.in[0] == facts_.buffers.out[0];
    if (facts_.form == dft) made_.backward = arguments_.integer() > 0;
    const bool from_halfcomplex = family_ == r2r && read_kinds();
    const auto flags = static_cast<unsigned>(arguments_.integer());
    made_.keeps_input = (flags & preserve_input) != 0 ||
                        ((flags & destroy_input) == 0 && family_ != c2r && !from_halfcomplex);
    if (made_.axes.count == 0) made_.limit = "it has no axis, so it only copies";
    facts_.described = true;
  }

 private:
  // One number for each axis: as so many arguments, or as one array. Fortran's come fastest first.
  std::array<int, max_rank> per_axis() {
    std::array<int, max_rank> spelt{}, values{};
    const int* given = spelt.data();
    if (interface_ < any_rank) {
      for (int i = 0; i < interface_; ++i) spelt[i] = arguments_.integer();
    } else {
      given = pointer<int>(arguments_.word());
    }
    for (std::size_t axis = 0; given != nullptr && axis < made_.axes.view().size(); ++axis)
      values[axis] = given[fortran_ ? made_.axes.count - 1 - axis : axis];
    return values;
  }

  void read_lengths() {
    made_.axes.count = interface_ < any_rank ? interface_ : arguments_.integer();
    const auto lengths = per_axis();
    for (std::size_t axis = 0; axis < made_.axes.view().size(); ++axis)
      made_.axes.all[axis].length = lengths[axis];
  }

  void read_arrays() {
    struct Side {
      std::array<int, max_rank> embed{};  // zeros stand for FFTW's default
      std::int64_t stride = 1, distance = 0;
    };
    const int items = interface_ == many ? arguments_.integer() : 1;
    const auto read_side = [&](Word& buffer) {
      buffer = arguments_.word();
      return interface_ == many ? Side{per_axis(), arguments_.integer(), arguments_.integer()}
                                : Side{};
    };
    const Side in = read_side(facts_.buffers.in[0]), out = read_side(facts_.buffers.out[0]);
    const bool padded =
        (family_ == r2c || family_ == c2r) && facts_.buffers.in[0] == facts_.buffers.out[0];
    const auto set_strides = [&](const Side& side, Role role, std::int64_t Dim::*stride) {
      std::int64_t step = side.stride;
      for (std::size_t axis = made_.axes.view().size(); axis-- > 0;) {
        Dim& dim = made_.axes.all[axis];
        dim.*stride = step;
        const bool has_padding =
            padded && !made_.is_complex(role) && &dim == &made_.axes.view().back();
        step *= side.embed[axis] != 0 ? side.embed[axis]
                : has_padding         ? 2 * (dim.length / 2 + 1)
                                      : made_.extent(role, axis);
      }
    };
    set_strides(in, Role::input, &Dim::in);
    set_strides(out, Role::output, &Dim::out);
    if (items != 1) made_.batch.add({items, in.distance, out.distance});
  }

  void read_guru_dims(Dims& dims) {
    const int count = arguments_.integer();
    const Word first = arguments_.word();
    if (fortran_) {
      const int *in = pointer<int>(arguments_.word()), *out = pointer<int>(arguments_.word());
      for (int i = 0; i < count; ++i) dims.add({pointer<int>(first)[i], in[i], out[i]});
      return;
    }
    const auto field = [&](int place) {
      return interface_ == guru64 ? pointer<std::int64_t>(first)[place]
                                  : pointer<int>(first)[place];
    };
    for (int i = 0; i < 3 * count; i += 3) dims.add({field(i), field(i + 1), field(i + 2)});
  }

  // Returns whether one of them may destroy its input.
  bool read_kinds() {
    const auto all = per_axis();
    const auto kinds = std::span(all).first(made_.axes.view().size());
    if (kinds.empty()) return false;
    const bool mixed = std::count(kinds.begin(), kinds.end(), kinds[0]) != std::ssize(kinds);
    made_.kind = "";
    for (const int kind : mixed ? kinds : kinds.first(1))
      (made_.kind += made_.kind.empty() ? "" : ",") += r2r_kinds[kind % r2r_kinds.size()];
    if (mixed) made_.limit = "a case has the same kind on every axis";
    if (!mixed && kinds[0] <= 2) made_.limit = "no case is a halfcomplex or a Hartley transform";
    return std::count(kinds.begin(), kinds.end(), hc2r) > 0;
  }

  Arguments arguments_;
  PlanFacts& facts_;
  Call& made_;
  bool fortran_;
  int interface_, family_;
};

Word plan_named_by(const Invocation& call) {
  return call.binding.by_reference ? *pointer<Word>(call.words[0]) : call.words[0];
}

Word on_fftw_plan(const Invocation& call) {
  const Word result = call.forward();
  const Word handle = call.binding.by_reference ? plan_named_by(call) : result;
  if (Plan* plan = handle != 0 ? new_plan(handle) : nullptr)
    PlannerReader(call, plan->facts).read();
  return result;
}

// A copy is the same plan with one more owner.
Word on_fftw_copy(const Invocation& call) {
  const Word result = call.forward();
  if (Plan* plan = find_plan(call.words[0]); plan != nullptr && result == call.words[0])
    ++plan->facts.other_owners;
  return result;
}

Word on_fftw_destroy(const Invocation& call) {
  const Word handle = plan_named_by(call);
  if (Plan* plan = handle != 0 ? find_plan(handle) : nullptr) {
    if (plan->facts.other_owners-- == 0) forget_plan(handle);
  }
  return call.forward();
}

class FftwExecution final : public Execution {
 public:
  explicit FftwExecution(const Invocation& invocation)
      : Execution(invocation, find_plan(plan_named_by(invocation))),
        form_(invocation.binding.details[0]) {
    if (plan == nullptr) return;
    Arguments arguments(call);
    arguments.word();
    buffers = form_ == any_form ? plan->facts.buffers : read_buffers(arguments, form_);
  }

  Call describe() const override { return plan->facts.call; }
  int status(Word /*result*/) const override { return 0; }

  const void* fetch(Word buffer, std::int64_t offset, std::size_t /*bytes*/,
                    void* /*staging*/) override {
    return pointer<void>(buffer + offset);
  }

  void annotate(SampleHeader& header) override {
    if (form_ == any_form) return;
    if (form_ != plan->facts.form) {
      header.misuse = "this function does not execute plans of that kind";
    } else if ((buffers.in[0] == buffers.out[0]) != plan->facts.call.inplace) {
      header.misuse = "a plan must run in place if it was made in place, and only then";
    }
  }

 private:
  int form_;
};

Word on_fftw_execute(const Invocation& call) { return FftwExecution(call).run(); }

// Takes a name such as "_split_dft_r2c" off the front.
std::optional<int> take_form(std::string_view& name) {
  const int apart = take(name, "_split") ? split : 0;
  if (take(name, "_dft_r2c")) return apart | r2c;
  if (take(name, "_dft_c2r")) return apart | c2r;
  if (take(name, "_dft")) return apart | dft;
  if (take(name, "_r2r")) return r2r;
  return std::nullopt;
}

std::optional<Hook> fftw_hook(std::string_view name, int precision, bool fortran) {
  if (name == "destroy_plan") return Hook{on_fftw_destroy, {}, fortran};
  if (name == "copy_plan" && !fortran) return Hook{on_fftw_copy};
  if (take(name, "execute")) {
    const std::optional<int> form = name.empty() ? any_form : take_form(name);
    if (!form || !name.empty()) return std::nullopt;
    return Hook{on_fftw_execute, {*form}, fortran, Shortcut::by_plan};
  }
  if (!take(name, "plan")) return std::nullopt;
  int interface = take(name, "_many") ? many : take(name, "_guru64") ? guru64 : any_rank;
  if (take(name, "_guru")) interface = guru;
  const std::optional<int> form = take_form(name);
  for (const int rank : {rank_1, rank_2, rank_3}) {
    if (take(name, std::array{"_1d", "_2d", "_3d"}[rank - 1])) interface = rank;
  }
  if (!form || !name.empty()) return std::nullopt;
  return Hook{on_fftw_plan, {*form, interface, precision}, fortran};
}

std::optional<Hook> hook_in_fftw(std::string_view name) {
  for (int precision = 0; precision < std::ssize(fftw_precisions); ++precision) {
    if (take(name, fftw_precisions[precision].c_prefix)) return fftw_hook(name, precision, false);
    if (!take(name, fftw_precisions[precision].fortran_prefix)) continue;
    while (name.ends_with('_')) name.remove_suffix(1);
    return fftw_hook(name, precision, true);
  }
  return std::nullopt;
}

constexpr Watch fftw_by(std::string_view sign) {
  return {sign, "FFTW", "fftw", "LD_PRELOAD", hook_in_fftw};
}
constexpr std::array fftw_signs = {
    Watch{"fftw_execute", "cuFFTW", "cufft", "", hook_in_fftw, {}, nullptr, "libcufftw"},
    Watch{"fftwf_execute", "cuFFTW", "cufft", "", hook_in_fftw, {}, nullptr, "libcufftw"},
    fftw_by("fftw_execute"),
    fftw_by("fftwf_execute"),
    fftw_by("fftwl_execute"),
    fftw_by("fftwq_execute")};

}  // namespace

std::span<const Watch> fftw_watches() { return fftw_signs; }

}  // namespace fftcheck::record
