#include "harness/trial/user_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/call.hpp"
#include "cases/options/name.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "reference/transform/hermitian.hpp"

namespace fftcheck {
namespace {

std::string tuple_of(const Shape& shape) {
  std::vector<std::string> lengths;
  for (const auto length : shape) lengths.push_back(std::to_string(length));
  return "(" + join(lengths, ", ") + (shape.size() == 1 ? ",)" : ")");
}

// NumPy has neither bfloat16 nor a complex half.
Precision stored_precision(const Layout& side) {
  const bool native =
      !is_half(side.precision) || (side.precision == Precision::f16 && !side.complex);
  return native ? side.precision : Precision::f32;
}

std::string dtype_name(bool complex, Precision precision) {
  return fmt::format("{}{}", complex ? "complex" : "float",
                     8 * format_of(precision).bytes * (complex ? 2 : 1));
}

Layout layout_of(const Case& c, Role role) {
  return role == Role::input ? input_layout(c) : output_layout(c);
}

const char* word_for(Role role) { return role == Role::input ? "input" : "output"; }

std::optional<std::string> misfit(const std::filesystem::path& file, const NpyHeader& header,
                                  const Case& c, Role role, bool exact_dtype) {
  const Layout side = layout_of(c, role);
  const Shape shape = (role == Role::input ? input_array(c) : output_array(c)).shape;
  Shape batch_of_one = shape;
  batch_of_one.insert(batch_of_one.begin(), 1);
  const bool shape_fits =
      header.shape == shape || (c.array.empty() && c.batch == 1 && header.shape == batch_of_one);
  const bool dtype_fits = header.complex == side.complex &&
                          (!exact_dtype || header.precision == stored_precision(side));
  if (shape_fits && dtype_fits) return std::nullopt;
  const bool lacks_option =
      role == Role::input && c.kind == Kind::c2c && side.complex && !header.complex;
  return fmt::format("{} holds {} of shape {}, but the case's {} is {} of shape {}{}",
                     in_quotes(file.string()), dtype_name(header.complex, header.precision),
                     tuple_of(header.shape), word_for(role),
                     dtype_name(side.complex, stored_precision(side)), tuple_of(shape),
                     lacks_option ? " (it is real with /realinput)" : "");
}

void refuse_misfit(const std::optional<std::string>& misfit) {
  if (misfit) throw UsageError(*misfit + "; change the case or the array");
}

}  // namespace

std::optional<std::string> misfit_of(const std::filesystem::path& file, const Case& c, Role role) {
  return misfit(file, read_npy_header(file), c, role, true);
}

std::vector<double> read_side(const std::filesystem::path& file, const Case& c, Role role) {
  refuse_misfit(misfit_of(file, c, role));
  std::vector<double> values = read_npy(file).values;
  const auto is_foreign = [&](double value) {
    return !std::isnan(value) && round_to(c.precision, value) != value;
  };
  if (const auto foreign = std::find_if(values.begin(), values.end(), is_foreign);
      foreign != values.end()) {
    throw UsageError(fmt::format(
        "{} holds {}, which is not a value of {}; save the {} just as the library saw it",
        in_quotes(file.string()), *foreign, name_of(c.precision), word_for(role)));
  }
  return items_of_array(c, role, std::move(values));
}

void check_usable_input(const Case& c, std::span<const double> values,
                        const std::filesystem::path& file) {
  const auto refuse = [&](const std::string& why) {
    throw UsageError(in_quotes(file.string()) + " " + why);
  };
  if (!std::all_of(values.begin(), values.end(),
                   [](double value) { return std::isfinite(value); })) {
    refuse(fmt::format("has a value that is not finite in {}, so its transform has no right answer",
                       name_of(c.precision)));
  }
  if (!values.empty() &&
      std::all_of(values.begin(), values.end(), [](double value) { return value == 0; })) {
    refuse("is all zeros, which checks nothing; use other data");
  }
  if (!has_halved_input(c.kind) || !c.hermitian) return;
  if (const double share = non_hermitian_share(c, values); share > asymmetry_from_rounding(c)) {
    refuse(
        fmt::format("is not Hermitian (off by {:.2g} of its norm), and libraries promise nothing "
                    "for such input; make "
                    "it symmetric, or add /hermitian=no to the case",
                    share));
  }
}

UserInput::UserInput(std::filesystem::path file)
    : file_(std::move(file)), array_(read_npy(file_)) {}

std::vector<double> UserInput::rounded_for(const Case& c) const {
  refuse_misfit(misfit(file_, array_.header, c, Role::input, false));
  std::vector<double> values = items_of_array(c, Role::input, array_.values);
  round_all(c.precision, values);
  return values;
}

std::vector<double> UserInput::values_for(const Case& c) const {
  std::vector<double> values = rounded_for(c);
  if (!has_halved_input(c.kind) || !c.hermitian || is_resized(c)) return values;
  // Exactly symmetric from here on. This also makes the valid control of a hermitian=no case.
  const auto size = static_cast<std::size_t>(input_layout(c).item_scalars());
  for (std::size_t start = 0; start < values.size(); start += size) {
    keep_hermitian_part(c.shape, std::span(values).subspan(start, size));
  }
  round_all(c.precision, values);
  return values;
}

Case UserInput::bind(Case c) const {
  const std::vector<double> values = rounded_for(c);
  check_usable_input(c, values, file_);
  const std::string hash = to_hex(hash_values(values));
  if (!c.input.hash.empty() && c.input.hash != hash) {
    throw UsageError(fmt::format(
        "{} has hash {}, but the case names {}; give the file that the case was made with, or "
        "leave the hash out",
        in_quotes(file_.string()), hash, c.input.hash));
  }
  c.input.hash = hash;
  return c;
}

Case bind_input(const Case& c, const UserInput* input) {
  if (c.input.kind != InputKind::file) return c;
  if (input == nullptr)
    throw UsageError(fmt::format("{} needs its data: add --input FILE.npy", case_name(c)));
  return input->bind(c);
}

}  // namespace fftcheck
