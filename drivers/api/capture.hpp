// Writes down what a library hands its GPU API, as the C++ statements of a program that hands over
// the same. Each API's folder watches that API's calls, and defines in its API_replay.mustache the
// functions that the statements use. docs/protocol.md describes the files.
//
// Kernels are compiled but not launched. So the record is whole even if running them would crash
// the driver, and none of its data can hold a wrong value that the driver computed.
#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/os/files.hpp"

namespace fftcheck {

class Capture {
 public:
  // A file that watches an API's calls says so as the process starts.
  static bool make_possible();
  // The same for a back end that knows what its library's kernels compute for it to read back.
  // Given what the buffer held before them, `answerer` puts their true result there, if it can.
  struct Answer {
    const char* type;  // "float" or "double"
    double l2_bound;
  };
  using Answerer = std::optional<Answer>(std::span<char> bytes);
  static bool answer_read_backs(Answerer* answerer);

  // From now on this process captures. Throws Unsupported if nothing watches its calls.
  static void start(const std::filesystem::path& folder);
  // Null before start().
  static Capture* started();

  // Null unless this thread is inside during() and outside any Unwatched.
  static Capture* active();
  // Runs `work`, and if a capture has started, files its calls under `stage`.
  static void during(std::string_view stage, const std::function<void()>& work);

  // For our own calls, which the program makes in its own way.
  class Unwatched {
   public:
    Unwatched();
    Unwatched(const Unwatched&) = delete;
    Unwatched& operator=(const Unwatched&) = delete;
    ~Unwatched();

   private:
    Capture* paused_;
  };

  Capture(std::filesystem::path folder);

  // The members below are called from C, so they do not throw; during() does it for them.

  // The handle is that of the case's next buffer. Returns the program's name for it.
  std::string add_case_buffer(const void* handle);
  // Declares a variable such as "buffer3", and returns its name.
  std::string declare(std::string_view type, const std::string& noun);
  void name(const void* handle, const std::string& variable) { names_[handle] = variable; }
  bool knows(const void* handle) const { return names_.contains(handle); }
  // If the handle has none, the capture is refused.
  std::string name_of(const void* handle);

  // Saves the bytes once, as a file such as "table2.bin". Returns its name as a string literal.
  std::string save(const std::string& noun, std::string_view extension, std::string_view bytes);

  void call(std::string_view statement) { write("call", statement); }
  void launch(std::string_view statement) { write("launch", statement); }
  // The library has read these bytes from the device, and gets the true answer in their place.
  // `place` is what the program's read_back() needs to find them.
  void read_back(std::string_view place, std::span<char> bytes);
  // A call that compiles comes before the real one, which may never return. Unless compiled()
  // follows, the record says that the compiler failed.
  void compile(std::string_view statement) { write("compile", statement); }
  void compiled() { write("compiled", ""); }
  // There can be no program. `reason` continues "there is none, since".
  void refuse(std::string_view reason) { write("refuse", reason); }

 private:
  void write(std::string_view kind, std::string_view text);

  std::filesystem::path folder_;
  os::AppendFile calls_;
  std::exception_ptr trouble_;
  std::map<const void*, std::string> names_;
  std::map<std::string, int> counts_;
  std::map<std::uint64_t, std::string> files_;  // by the hash of their bytes
};

// "{0x01, 0xff}"
std::string bytes_literal(const void* bytes, std::size_t count);

}  // namespace fftcheck
