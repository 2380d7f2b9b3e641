// How the recorder takes a library's place.
//
// The recorder runs inside someone else's program, in the loader's audit namespace. A fork there
// does not reach its own copy of the C library, so it never takes a lock and never calls malloc.
#pragma once

#include <bit>
#include <optional>
#include <tuple>
#include <utility>

#include "drivers/record/table.hpp"

namespace fftcheck::record {

// On 64-bit Linux each integer or pointer argument fills one register or one slot of the stack, and
// a function ignores any beyond its own. So a single signature stands for the hundreds that we
// wrap, and the recorder needs no vendor's header.
using Word = std::uintptr_t;
using Words = std::array<Word, 14>;

template <class T>
T* pointer(Word word) {
  return reinterpret_cast<T*>(word);
}

template <class... Arguments>
Word call_function(Word function, Arguments... arguments) {
  return reinterpret_cast<Word (*)(Arguments...)>(function)(arguments...);
}

// The same for a function that returns a status.
template <class... Arguments>
int status_of(Word function, Arguments... arguments) {
  return static_cast<int>(call_function(function, arguments...));
}

struct Invocation;
using Handler = Word (*)(const Invocation&);

// How a busy function with at most five arguments finds its count without its handler.
enum class Shortcut {
  none,
  by_plan,    // The first argument is a plan that always makes the same call.
  by_number,  // They are an int for the plan, the input, the output and the direction.
};

// What to do about one function of a library.
struct Hook {
  Handler handler = nullptr;
  std::array<int, 3> details{};  // for a handler that serves several functions
  bool by_reference = false;     // Fortran's way
  Shortcut shortcut = Shortcut::none;
};

// One loaded copy of a library.
struct Copy {
  std::int32_t library = 0;  // in the table
  // The functions that a handler calls, in the order of its Watch's `needs`.
  std::array<Word, 16> functions{};
};

struct Binding : Hook {
  Word function = 0;
  const char* name = nullptr;
  const Copy* copy = nullptr;
  bool taken = false;

  // For a library that names its plans by numbers, which start again in each copy of it.
  Word key_of(Word handle) const { return (handle + 1) ^ Word(copy->library + 1) << 56; }
};

struct Invocation {
  const Binding& binding;
  Words words;
  double real;  // the first floating-point argument; a float is in its low half

  Word forward() const {
    return std::apply([&](auto... all) { return call_function(binding.function, all..., real); },
                      words);
  }
};

// Reads the arguments in their order.
class Arguments {
 public:
  explicit Arguments(const Invocation& call) : call_(call) {}

  Word word() { return call_.words[next_++]; }
  int integer() {
    return call_.binding.by_reference ? *pointer<int>(word()) : static_cast<int>(word());
  }

 private:
  const Invocation& call_;
  std::size_t next_ = 0;
};

// A library that the recorder knows by a function which it exports.
struct Watch {
  std::string_view sign;
  std::string_view title{}, backend{}, variable{};
  // The hook for an exported name, if it has one.
  std::optional<Hook> (*hook_for)(std::string_view name) = nullptr;
  std::span<const std::string_view> needs{};
  // For a GPU API, which is only called: where to keep it.
  Copy* runtime = nullptr;
  // For a library that exports the names of another: a part of the name of its file.
  std::string_view file_part{};
};

std::span<const Watch> fftw_watches();
std::span<const Watch> cufft_watches();
std::span<const Watch> clfft_watches();

// The address that the program gets in place of `binding.function`, or 0 if none is left.
Word stand_in_for(const Binding& binding);
// Frees those of a library that is unloaded.
void release_stand_ins(const Copy& copy);

// Takes the prefix off `name`, if it has it.
inline bool take(std::string_view& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return true;
}

// Whether a return address lies in a watched library, or in the recorder, as it does after a tail
// call. A library may call its own public functions or another's, and only the program's calls
// count. A flag that is set during a call would be left set by a program that jumps out of it.
bool is_inner_call(const void* return_address);

}  // namespace fftcheck::record
