#include "cases/options/table.hpp"

#include <algorithm>
#include <cmath>

#include "cases/call.hpp"
#include "cases/input_spec.hpp"
#include "cases/options/values.hpp"
#include "core/backends.hpp"

namespace fftcheck {
namespace {

const char* if_so(bool condition, const char* message) { return condition ? message : nullptr; }

// The limits keep the scaled result in the normal range of its precision. Outside it, a library
// would be blamed for our overflow or underflow.
const char* scale_conflict(const Case& c) {
  if (c.normalize) return "'scale' and 'normalize' both set the library's scale; keep one";
  if (c.norm) return "'scale' and 'norm' both set the library's scale; keep one";
  if (std::abs(parameter(c.input, "top").value_or(0)) > 30)
    return "with 'scale', the input's 'top' must be from -30 to 30";
  const double gain = std::pow(std::abs(c.scale), c.roundtrip ? 2 : 1);
  return if_so(c.precision == Precision::f16 && (gain > 1 || gain * headroom_scale(c) < 0x1p-13),
               "with this scale f16 would overflow or underflow; use a magnitude a little below 1");
}

const char* array_conflict(const Case& c) {
  if (c.batch != 1 || c.in.distance)
    return "the axes of an 'array' that are not transformed are its batch; drop 'batch' and "
           "'idist'";
  if (c.inplace || c.out != Placement{})
    return "a call on an 'array' returns a new, packed array; drop 'inplace' and the output's "
           "layout";
  return if_so(c.roundtrip, "a call on an 'array' is one transform; drop 'roundtrip'");
}

const char* realinput_conflict(const Case& c) {
  if (c.kind != Kind::c2c) return "'realinput' is for c2c only";
  return if_so(
      c.inplace || c.roundtrip,
      "with 'realinput' the input has no room for a result; drop 'inplace' and 'roundtrip'");
}

const char* roundtrip_conflict(const Case& c) {
  return if_so(is_backward(c) || c.kind == Kind::hfft,
               "'roundtrip' starts with the forward transform: use r2c, or c2c without 'inverse'");
}

// Any other input could have all of its weight in the part that is not read, or not judged.
const char* zeros_conflict(const Case& c) {
  if (!c.array.empty())
    return "a call on an 'array' pads with its shape; drop 'zeros' and 'freqzeros'";
  const InputKind kind = c.input.kind;
  return if_so(kind != InputKind::uniform && kind != InputKind::normal && kind != InputKind::file,
               "with 'zeros' or 'freqzeros' the input must be uniform, normal or file");
}

const char* rebind_conflict(const Case& c) {
  return if_so(c.repeat < 2 || c.repeat > 16,
               "'rebind' gives each run its own buffers; use it with repeat=2 to repeat=16");
}

const char* queued_conflict(const Case& c) {
  if (c.repeat < 2 || c.repeat > 1000)
    return "'queued' submits several runs at once; use it with repeat=2 to repeat=1000";
  if (c.roundtrip) return "'queued' repeats one transform; drop 'roundtrip'";
  return if_so(!c.rebind && (c.inplace || c.kind != Kind::c2c),
               "queued runs can share their input only in c2c out of place; add 'rebind'");
}

// Applications pad a signal at its end, and leave out the high frequencies of a spectrum.
template <bool spectral>
void draw_zeros(Case& c, Dice& dice) {
  Zeros& zeros = spectral ? c.freqzeros : c.zeros;
  c.zeros.clear();
  c.freqzeros.clear();
  const auto rank = std::ssize(c.shape);
  const auto certain = dice.between(0, rank - 1);
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const bool halved = spectral && is_halved(c.kind) && axis == rank - 1;
    const std::int64_t extent = halved ? c.shape[axis] / 2 + 1 : c.shape[axis];
    if (extent < 2 || (axis != certain && dice.percent(50))) continue;
    const bool middle = spectral && !halved && !is_r2r(c.kind);
    const std::int64_t last = middle ? extent / 2 : extent - 1;
    const std::int64_t from = dice.percent(50) ? (last + 1) / 2 : dice.between(1, last);
    zeros.push_back({axis, from, middle ? extent - from : extent - 1, extent});
  }
}

template <bool Case::*flag>
void switch_on_with_runs(Case& c, Dice& dice) {
  c.*flag = true;
  c.repeat = dice.between(2, 3);
  c.rebind |= queued_conflict(c) != nullptr;
}

template <bool Case::*flag>
void switch_on(Case& c, Dice& /*dice*/) {
  c.*flag = true;
}

void draw_input_kind(Case& c, Dice& dice) {
  c.input = {dice.weighted<InputKind>({0, 2, 4, 2, 4, 6, 3, 0, 1, 1, 1, 1})};
}

void draw_library_option(Case& c, Dice& dice) {
  std::vector<std::string_view> samples;
  for (const Backend& backend : builtin_backends())
    samples.insert(samples.end(), backend.samples.begin(), backend.samples.end());
  const auto [name, value] = split_setting(dice.among(samples));
  c.options.clear();
  read_value(c.options[std::string(name)], name, value.value());
}

template <auto side, auto part>
Option layout_option(std::string_view name, std::string_view placeholder, std::string_view help,
                     Option::Convention conform = {}) {
  return {.name = name,
          .field = field<side, part>(),
          .placeholder = placeholder,
          .help = help,
          .is_feature = false,
          .changes_answer = false,
          .may_be_zero = name.ends_with("offset"),
          .explain = {"layout", "a packed layout"},
          .conform = conform};
}

std::vector<Option> make_table() {
  return {
      {.name = "array",
       .field = field<&Case::array>(),
       .placeholder = "AxB",
       .help = "The input as its caller holds it, which is cropped or padded to the case's shape",
       .conflict = array_conflict,
       .explain = {.factor = "the call on an array",
                   .without = "a plain, packed batch",
                   .also_remove =
                       [](Case& c) {
                         c.batch = plain_transform(c).batch;
                         c.axes = {};
                         c.in = {};
                       }},
       .conform = {"array", "c2c/f32/4x6/array=2x5x3",
                   "the last axes of the array are cropped, or padded with zeros, at their ends"}},
      {.name = "axes",
       .field = field<&Case::axes>(),
       .placeholder = "A,B",
       .help = "The axes of the array that are transformed; by default the last ones",
       .conflict =
           [](const Case& c) {
             return if_so(c.array.empty(), "'axes' are those of an array; add array=SHAPE");
           },
       // Without it, other axes would be cropped or padded, so explain changes it with the array.
       .explain = {.factor = "axes",
                   .without = "no axes named",
                   .is_worth_varying = [](const Case& /*c*/) { return false; },
                   .shrinks = false},
       .conform = {"axes", "r2c/f32/3x4/array=5x2x3/axes=-1,0",
                   "the lengths of 'shape' go with 'axes' in order, and the last one is halved"}},
      {.name = "realinput",
       .field = field<&Case::realinput>(),
       .help = "For c2c: the input has a real type",
       .conflict = realinput_conflict,
       .draw = {15, switch_on<&Case::realinput>},
       .explain = {"the input's type", "complex input"},
       .conform = {"real-input", "c2c/f32/16/realinput",
                   "the input is real, and the output is the whole spectrum"}},
      {.name = "inverse",
       .field = field<&Case::inverse>(),
       .help = "The backward transform, for c2c",
       .is_feature = false,
       .conflict =
           [](const Case& c) {
             return if_so(
                 c.kind != Kind::c2c,
                 "'inverse' is for c2c only: c2r undoes r2c, and types 2 and 3 undo each other");
           },
       .draw = {35, switch_on<&Case::inverse>},
       .explain = {"direction", "forward", "inverse", "yes"},
       .conform = {"backward", "c2c/f32/16/inverse",
                   "the backward sign is +1, and it is not scaled"}},
      {.name = "inplace",
       .field = field<&Case::inplace>(),
       .help = "The output overwrites the input",
       .is_feature = false,
       .changes_answer = false,
       .draw = {45, switch_on<&Case::inplace>},
       .explain = {.factor = "placement",
                   .without = "out of place",
                   .with = "in place",
                   .sample = "yes",
                   .shrinks = false},
       .conform = {"in-place", "c2c/f32/16/inplace",
                   "in place there is one buffer, for both sides"}},
      {.name = "batch",
       .field = field<&Case::batch>(),
       .placeholder = "N",
       .help = "N transforms in one call",
       .is_feature = false,
       .explain = {.factor = "batch",
                   .without = "a batch of 1",
                   .with = "a batch of 2",
                   .sample = "2",
                   .halves = true},
       .conform = {"batch", "c2c/f32/8/batch=3", "batch items lie 'distance' elements apart"}},
      layout_option<&Case::in, &Placement::strides>(
          "istride", "AxB", "The input's step along each axis, in elements",
          {"strides", "c2c/f32/8/batch=2/istride=2/ostride=3",
           "strides count elements, and the gaps between them must stay as they are"}),
      layout_option<&Case::out, &Placement::strides>("ostride", "AxB", "The same for the output"),
      layout_option<&Case::in, &Placement::distance>("idist", "N",
                                                     "The input's step between batch items"),
      layout_option<&Case::out, &Placement::distance>("odist", "N", "The same for the output"),
      layout_option<&Case::in, &Placement::offset>(
          "ioffset", "N", "The input starts N elements into its buffer",
          {"offsets", "c2c/f32/8/ioffset=2/ooffset=4",
           "'offset' counts elements from the end of the first guard"}),
      layout_option<&Case::out, &Placement::offset>("ooffset", "N", "The same for the output"),
      {.name = "fastmath",
       .field = field<&Case::fastmath>(),
       .help = "The device's fast sine, instead of tables",
       .is_feature = false,
       .changes_answer = false,
       .draw = {8, switch_on<&Case::fastmath>},
       .explain = {"fast math", "precise math", "fast math", "yes",
                   [](const Case& c) { return c.fastmath || c.precision != Precision::f64; }}},
      {.name = "normalize",
       .field = field<&Case::normalize>(),
       .help = "The library divides the backward transform by its size",
       .is_feature = false,
       .conflict =
           [](const Case& c) {
             return if_so(!is_backward(c) && !c.roundtrip,
                          "'normalize' scales a backward transform: use it with 'inverse', c2r or "
                          "'roundtrip'");
           },
       .draw = {15, switch_on<&Case::normalize>},
       .explain = {"scaling", "no normalize"},
       .conform = {"normalize", "c2c/f32/16/inverse/normalize",
                   "with 'normalize' the result is divided by N"}},
      {.name = "norm",
       .field = field<&Case::norm>(),
       .placeholder = "WORD",
       .help = "The scaling as NumPy and SciPy name it: backward, forward or ortho",
       .draw = {25,
                [](Case& c, Dice& dice) {
                  c.norm = dice.one_of({Norm::forward, Norm::ortho});
                }},
       .explain = {"scaling", "no norm"},
       .conform = {"norm", "c2c/f32/16/norm=ortho",
                   "with 'ortho' the result is divided by the square root of N"}},
      {.name = "scale",
       .field = field<&Case::scale>(),
       .placeholder = "X",
       .help = "The library multiplies the result of each transform by X",
       .check_value =
           [](const Case& c) {
             if (!(std::abs(c.scale) >= 0x1p-32 && std::abs(c.scale) <= 0x1p32))
               throw UsageError("the magnitude of a scale must be from 2^-32 to 2^32");
           },
       .conflict = scale_conflict,
       .draw = {4,
                [](Case& c, Dice& dice) {
                  c.scale = dice.one_of({0.5, -0.75, 3.0, 0.1});
                }},
       .explain = {"scaling", "no scale"},
       .conform = {"scale", "c2c/f32/16/scale=0.5/roundtrip",
                   "the result of each step is multiplied by 'scale'"}},
      {.name = "compiled",
       .field = field<&Case::compiled>(),
       .help = "The call goes through the framework's compiler",
       .changes_answer = false,
       .draw = {3, switch_on<&Case::compiled>},
       .explain = {"the compiler", "a call that is not compiled"},
       .conform = {"compiled", "c2c/f32/16/compiled",
                   "compiling a call does not change its result"}},
      {.name = "zeros",
       .field = field<&Case::zeros>(),
       .placeholder = "AXIS:FROM..TO",
       .help = "The library is told that this range of the signal is zero",
       .conflict = zeros_conflict,
       .draw = {4, draw_zeros<false>},
       .explain = {"the zeros of the signal", "no zeros"},
       .conform = {"zeros", "c2c/f32/16/zeros=0:8..15/roundtrip",
                   "the range, with both ends, is taken as zero whatever the signal's buffer holds "
                   "there"}},
      {.name = "freqzeros",
       .field = field<&Case::freqzeros>(),
       .placeholder = "AXIS:FROM..TO",
       .help = "The same for the spectrum",
       .conflict = zeros_conflict,
       .draw = {3, draw_zeros<true>},
       .explain = {"the zeros of the spectrum", "no freqzeros"},
       .conform = {"freqzeros", "c2c/f32/16/inverse/freqzeros=0:4..12",
                   "the range, with both ends, is taken as zero whatever the spectrum's buffer "
                   "holds there"}},
      {.name = "input",
       .field = field<&Case::input>(),
       .placeholder = "NAME",
       .help = "The data, such as impulse, tone,k=3 or file; by default uniform noise",
       .is_feature = false,
       .draw = {12, draw_input_kind},
       .explain = {"input data", "uniform input"}},
      {.name = "seed",
       .field = field<&Case::seed>(),
       .placeholder = "N",
       .help = "Other data of the same sort",
       .is_feature = false,
       .may_be_zero = true,
       .draw = {5, [](Case& c, Dice& dice) { c.seed = dice.between(1, 9999); }},
       .explain = {"input data", "another seed", "another seed", "1",
                   [](const Case& c) { return c.input == Input{}; }}},
      {.name = "hermitian",
       .field = field<&Case::hermitian>(),
       .placeholder = "no",
       .help = "For c2r: an input without the symmetry that libraries require",
       .is_feature = false,
       .conflict =
           [](const Case& c) {
             return if_so(!has_halved_input(c.kind), "'hermitian=no' is for c2r and hfft only");
           },
       .draw = {1, [](Case& c, Dice& /*dice*/) { c.hermitian = false; }},
       .explain = {.factor = "Hermitian symmetry", .without = "valid input", .shrinks = false}},
      {.name = "repeat",
       .field = field<&Case::repeat>(),
       .placeholder = "N",
       .help = "One plan is run and judged N times",
       .is_feature = false,
       .changes_answer = false,
       .check_value =
           [](const Case& c) {
             if (c.repeat > 1'000'000) throw UsageError("repeat is at most 1000000");
           },
       .draw = {5, [](Case& c, Dice& dice) { c.repeat = dice.between(2, 4); }},
       .explain = {.factor = "reuse of the plan",
                   .without = "a single run",
                   .also_remove = [](Case& c) { c.rebind = c.queued = false; },
                   .halves = true},
       .conform = {"repeat", "c2c/f32/16/repeat=2",
                   "each 'execute' transforms what was last uploaded"}},
      {.name = "rebind",
       .field = field<&Case::rebind>(),
       .help = "With repeat: each run has other buffers, and must leave the earlier ones alone",
       .changes_answer = false,
       .conflict = rebind_conflict,
       .draw = {2, switch_on_with_runs<&Case::rebind>},
       .explain = {"the change of buffers", "the same buffers in each run"},
       .conform = {"rebind", "c2c/f32/16/repeat=2/rebind",
                   "after 'rebind', every request is about the set of buffers that it names"}},
      {.name = "queued",
       .field = field<&Case::queued>(),
       .help = "With repeat: all runs are submitted before any is waited for",
       .changes_answer = false,
       .conflict = queued_conflict,
       .draw = {1, switch_on_with_runs<&Case::queued>},
       .explain = {"the queue", "a wait after each run"},
       .conform = {"queued", "c2c/f32/16/repeat=2/queued",
                   "one 'execute' submits every run, and then waits"}},
      {.name = "replan",
       .field = field<&Case::replan>(),
       .placeholder = "N",
       .help = "It is first planned and released N times, and memory must not keep growing",
       .changes_answer = false,
       .check_value =
           [](const Case& c) {
             if (c.replan < 16 || c.replan > 10'000)
               throw UsageError(
                   "replan must be from 16 to 10000, since fewer plans cannot tell a leak from a "
                   "cache");
           },
       .draw = {1, [](Case& c, Dice& /*dice*/) { c.replan = 16; }},
       .explain = {"planning again", "a single plan"},
       .conform = {"replan", "c2c/f32/16/replan=16",
                   "'release' frees all that 'plan' took, and 'memory' tells the bytes in use"}},
      {.name = "locale",
       .field = field<&Case::locale>(),
       .placeholder = "comma",
       .help = "It is planned under a locale that writes 1.5 as 1,5",
       .changes_answer = false,
       .draw = {1, [](Case& c, Dice& /*dice*/) { c.locale = Locale::comma; }},
       .explain = {"the locale", "the C locale"},
       .conform = {"locale", "c2c/f32/16/locale=comma", "the locale does not change the result"}},
      {.name = "roundtrip",
       .field = field<&Case::roundtrip>(),
       .help = "The forward transform, and then the backward one on its output",
       .is_feature = false,
       .conflict = roundtrip_conflict,
       .draw = {12, switch_on<&Case::roundtrip>},
       .explain = {.factor = "the round trip",
                   .without = "the forward step alone",
                   .also_remove = [](Case& c) { c.normalize = false; }},
       .conform = {"round-trip", "c2c/f32/16/normalize/roundtrip",
                   "step 1 reads the last buffer and writes the first, and it alone is scaled"}},
      {.name = "opt.",
       .field = field<&Case::options>(),
       .placeholder = "NAME=N",
       .help = "A setting of one library, which the others decline",
       .is_feature = false,
       .changes_answer = false,
       .may_be_zero = true,
       .draw = {12, draw_library_option},
       .explain = {"library options", "the library's defaults"}},
  };
}

std::string with_value(const Option& option, std::string_view value) {
  const bool bare = value.empty() || option.field.type == ValueType::library_options;
  return std::string(option.name).append(bare ? "" : "=").append(value);
}

}  // namespace

std::string Option::spelling(const Case& c) const { return with_value(*this, field.value(c)); }
std::string Option::usage() const { return with_value(*this, placeholder); }

const std::vector<Option>& case_options() {
  static const std::vector<Option> table = make_table();
  return table;
}

const Option* find_option(std::string_view key) {
  for (const Option& option : case_options()) {
    if (option.name.ends_with('.') ? key.starts_with(option.name) : key == option.name)
      return &option;
  }
  return nullptr;
}

std::vector<const Option*> options_in_order(const std::vector<std::string_view>& names) {
  std::vector<const Option*> ordered;
  for (const auto name : names) {
    for (const Option& option : case_options()) {
      if (name == "*" ? std::count(names.begin(), names.end(), option.name) == 0
                      : name == option.name)
        ordered.push_back(&option);
    }
  }
  return ordered;
}

std::vector<const Option*> features_of(const Case& c) {
  std::vector<const Option*> features;
  for (const Option& option : case_options()) {
    if (option.is_feature && option.field.is_set(c)) features.push_back(&option);
  }
  return features;
}

std::optional<std::string_view> first_missing_feature(const Case& c,
                                                      const std::vector<std::string>& listed) {
  const auto lacks = [&](std::string_view name) {
    return std::find(listed.begin(), listed.end(), name) == listed.end();
  };
  if (c.kind != plain_kind(c.kind) && lacks(name_of(c.kind))) return name_of(c.kind);
  for (const Option* feature : features_of(c)) {
    if (lacks(feature->name)) return feature->name;
  }
  return std::nullopt;
}

Case case_for_worker(const Case& c, const std::vector<std::string>& features) {
  return first_missing_feature(c, features) ? as_strided_batch(c).value_or(c) : c;
}

}  // namespace fftcheck
