#include "drivers/record/call_cases.hpp"

#include <fmt/core.h>

#include <numeric>

#include "cases/options/name.hpp"
#include "core/text.hpp"

namespace fftcheck::record {
namespace {

Shape column_of(std::span<const Dim> dims, std::int64_t Dim::*member) {
  Shape column;
  for (const Dim& dim : dims) column.push_back(dim.*member);
  return column;
}

Case as_strided(const Call& call, Case c, const std::vector<Dim>& batch, bool neutral_ones) {
  if (batch.size() > 1) throw UsageError("its batch has several axes, and is not a plain array");
  c.inplace = call.inplace;
  c.planar = call.planar_in || call.planar_out;
  if (c.kind == Kind::c2c && call.planar_in != call.planar_out)
    throw UsageError("only one of its complex sides is planar");
  for (const Role role : {Role::input, Role::output}) {
    Placement& side = role == Role::input ? c.in : c.out;
    side.offset = role == Role::input ? call.in_offset : call.out_offset;
    if (!batch.empty()) side.distance = batch[0].stride(role);
    for (const Dim& axis : call.axes.view()) {
      const bool doubled = c.inplace && is_halved(c.kind) && !call.is_complex(role) &&
                           &axis != &call.axes.view().back();
      side.strides.push_back(neutral_ones && axis.length == 1 ? 1 + doubled : axis.stride(role));
    }
  }
  return canonical(std::move(c));
}

// Only a call on an array can have a batch of several axes, or a stride below 1. Its result is
// packed.
std::optional<Case> as_array(const Call& call, Case c, std::vector<Dim> dims) {
  if (call.inplace || call.planar_in || call.planar_out || call.out_offset != 0)
    return std::nullopt;
  const std::size_t rank = c.shape.size();
  dims.insert(dims.begin(), call.axes.view().begin(), call.axes.view().end());
  const auto extent = [&](Role role, std::size_t i) {
    return i < rank ? call.extent(role, i) : dims[i].length;
  };
  std::vector<std::size_t> order(dims.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return dims[a].out > dims[b].out; });
  c.batch = 1;
  c.in.offset = call.in_offset;
  c.axes.named.resize(rank);
  for (const std::size_t i : order) {
    if (i < rank) c.axes.named[i] = std::ssize(c.array);
    c.array.push_back(extent(Role::input, i));
    c.in.strides.push_back(dims[i].in);
  }
  std::int64_t packed = 1;
  for (auto i = order.rbegin(); i != order.rend(); ++i) {
    if (extent(Role::output, *i) > 1 && dims[*i].out != packed) return std::nullopt;
    packed = checked_product(packed, extent(Role::output, *i));
  }
  return canonical(std::move(c));
}

}  // namespace

std::vector<Dim> batch_axes(const Call& call) {
  std::vector<Dim> sorted(call.batch.view().begin(), call.batch.view().end()), joined;
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const Dim& a, const Dim& b) { return a.out > b.out; });
  for (const Dim& dim : sorted) {
    if (dim.length == 1) continue;
    if (!joined.empty() && joined.back().in == dim.in * dim.length &&
        joined.back().out == dim.out * dim.length) {
      joined.back() = {joined.back().length * dim.length, dim.in, dim.out};
    } else {
      joined.push_back(dim);
    }
  }
  return joined;
}

Case packed_case(const Call& call) {
  if (!call.limit.empty()) throw UsageError(std::string(call.limit.view()));
  Case c{.kind = parse_kind(call.kind.view()),
         .precision = parse_precision(call.precision.view()),
         .shape = column_of(call.axes.view(), &Dim::length),
         .inverse = call.backward,
         .normalize = call.normalize,
         .scale = call.scale};
  for (const Dim& dim : call.batch.view()) {
    if (dim.length < 1) throw UsageError("its batch is empty");
    c.batch = checked_product(c.batch, dim.length);
  }
  return canonical(std::move(c));
}

Case exact_case(const Call& call) {
  const Case packed = packed_case(call);
  const std::vector<Dim> batch = batch_axes(call);
  try {
    return as_strided(call, packed, batch, false);
  } catch (const UsageError&) {
    // Nothing steps along an axis of length 1, so programs give it any stride at all.
  }
  try {
    return as_strided(call, packed, batch, true);
  } catch (const UsageError&) {
    if (const auto on_array = as_array(call, packed, batch)) return *on_array;
    throw;
  }
}

std::string call_in_words(const Call& call) {
  std::string words(call.kind.view());
  if (!call.precision.empty()) words += fmt::format(" in {}", call.precision.view());
  const auto add = [&](std::string_view what, const Dims& dims) {
    if (dims.view().empty()) return;
    words += fmt::format(", {} {}{} with strides {} in and {} out", what,
                         shape_name(column_of(dims.view(), &Dim::length)),
                         dims.is_cut() ? fmt::format(" (of {} axes)", dims.count) : "",
                         shape_name(column_of(dims.view(), &Dim::in)),
                         shape_name(column_of(dims.view(), &Dim::out)));
  };
  add("shape", call.axes);
  if (!batch_axes(call).empty()) add("batch", call.batch);
  if (call.in_offset != 0 || call.out_offset != 0)
    words += fmt::format(", offsets {} in and {} out", call.in_offset, call.out_offset);
  if (call.scale != 1) words += fmt::format(", scaled by {}", call.scale);
  for (const auto& [holds, word] : {std::pair{call.backward, "inverse"},
                                    {call.normalize, "normalized"},
                                    {call.inplace, "in place"},
                                    {call.planar_in, "planar input"},
                                    {call.planar_out, "planar output"}}) {
    if (holds) words += fmt::format(", {}", word);
  }
  return words;
}

}  // namespace fftcheck::record
