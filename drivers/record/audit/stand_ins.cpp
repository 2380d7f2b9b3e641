// The functions that a program calls in place of its library's. Each knows its binding by its own
// number, so that several copies of one library can be watched at once.
#include "drivers/record/audit/plans.hpp"

namespace fftcheck::record {
namespace {

// Enough for eight copies of the library with the most functions.
std::array<Binding, 640> general_bindings;
std::array<Binding, 192> quick_bindings;
std::array<Binding, 112> numbered_bindings;

[[gnu::noinline]] Word handle(const Invocation& call, const void* caller) {
  return is_inner_call(caller) ? call.forward() : call.binding.handler(call);
}

template <std::size_t Number, std::size_t... Place>
Word general_stand_in(decltype(Place)... words, double real) {
  return handle({general_bindings[Number], {words...}, real}, __builtin_return_address(0));
}

[[gnu::noinline]] Word handle_five(Word a, Word b, Word c, Word d, Word e, const Binding& binding,
                                   const void* caller) {
  return handle({binding, {a, b, c, d, e}, 0}, caller);
}

template <std::size_t Number>
Word quick_stand_in(Word plan, Word b, Word c, Word d, Word e) {
  const Binding& binding = quick_bindings[Number];
  const Plan* known = find_plan(binding.by_reference ? *pointer<Word>(plan) : plan);
  if (known != nullptr && count_in_lane(known->uses[0])) [[likely]]
    return call_function(binding.function, plan, b, c, d, e);
  return handle_five(plan, b, c, d, e, binding, __builtin_return_address(0));
}

template <std::size_t Number>
Word numbered_stand_in(Word number, Word in, Word out, Word direction, Word e) {
  const Binding& binding = numbered_bindings[Number];
  Plan* plan = find_plan(binding.key_of(static_cast<unsigned>(number)));
  const Plan::Use* use =
      plan != nullptr ? &plan->use_for(static_cast<int>(direction) > 0, in == out) : nullptr;
  if (use == nullptr || !count_in_lane(*use)) [[unlikely]]
    return handle_five(number, in, out, direction, e, binding, __builtin_return_address(0));
  const Word result = call_function(binding.function, number, in, out, direction, e);
  if (static_cast<int>(result) != 0) [[unlikely]]
    use->note_status(static_cast<int>(result));
  return result;
}

template <std::size_t Number, std::size_t... Place>
constexpr auto general_at(std::index_sequence<Place...> /*places*/) {
  return &general_stand_in<Number, Place...>;
}

template <std::size_t... Number>
constexpr auto all_general(std::index_sequence<Number...> /*numbers*/) {
  constexpr auto places = std::make_index_sequence<Words().size()>();
  return std::array<decltype(general_at<0>(places)), sizeof...(Number)>{
      general_at<Number>(places)...};
}

template <std::size_t... Number>
constexpr auto all_quick(std::index_sequence<Number...> /*numbers*/) {
  return std::array{&quick_stand_in<Number>...};
}

template <std::size_t... Number>
constexpr auto all_numbered(std::index_sequence<Number...> /*numbers*/) {
  return std::array{&numbered_stand_in<Number>...};
}

constexpr auto numbered = all_numbered(std::make_index_sequence<numbered_bindings.size()>());
constexpr auto general = all_general(std::make_index_sequence<general_bindings.size()>());
constexpr auto quick = all_quick(std::make_index_sequence<quick_bindings.size()>());

template <class Function>
Word bind_one(const Binding& binding, std::span<Binding> bindings, const Function* functions) {
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    if (bindings[i].taken) continue;
    bindings[i] = binding;
    bindings[i].taken = true;
    return reinterpret_cast<Word>(functions[i]);
  }
  return 0;
}

}  // namespace

Word stand_in_for(const Binding& binding) {
  if (binding.shortcut == Shortcut::by_plan) return bind_one(binding, quick_bindings, quick.data());
  if (binding.shortcut == Shortcut::by_number)
    return bind_one(binding, numbered_bindings, numbered.data());
  return bind_one(binding, general_bindings, general.data());
}

void release_stand_ins(const Copy& copy) {
  for (const auto bindings :
       {std::span<Binding>(general_bindings), {quick_bindings}, {numbered_bindings}}) {
    for (Binding& binding : bindings) {
      if (binding.copy == &copy) binding.taken = false;
    }
  }
}

}  // namespace fftcheck::record
