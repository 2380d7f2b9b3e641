#include "drivers/api/capture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <utility>

#include "core/hash.hpp"
#include "drivers/api/driver.hpp"

namespace fftcheck {
namespace {

bool capture_is_possible = false;
Capture::Answerer* read_back_answerer = nullptr;
// It is never destroyed, since a library may call its API while the process exits.
Capture* started_capture = nullptr;
// A driver's own threads may call the API too.
thread_local Capture* active_capture = nullptr;

}  // namespace

bool Capture::make_possible() { return capture_is_possible = true; }

bool Capture::answer_read_backs(Answerer* answerer) {
  read_back_answerer = answerer;
  return true;
}

void Capture::start(const std::filesystem::path& folder) {
  if (!capture_is_possible)
    throw Unsupported("the library does not hand its kernels over in calls that can be watched");
  if (started_capture != nullptr) throw InternalError("a worker captures only once");
  started_capture = new Capture(folder);
}

Capture* Capture::started() { return started_capture; }
Capture* Capture::active() { return active_capture; }

void Capture::during(std::string_view stage, const std::function<void()>& work) {
  if (started_capture == nullptr) return work();
  started_capture->write(stage, "");
  const Unwatched afterwards;
  active_capture = started_capture;
  work();
  if (started_capture->trouble_) std::rethrow_exception(started_capture->trouble_);
}

Capture::Unwatched::Unwatched() : paused_(std::exchange(active_capture, nullptr)) {}
Capture::Unwatched::~Unwatched() { active_capture = paused_; }

Capture::Capture(std::filesystem::path folder)
    : folder_(std::move(folder)), calls_(folder_ / "calls.txt", 0) {}

std::string Capture::add_case_buffer(const void* handle) {
  return names_[handle] = fmt::format("buffers[{}]", counts_["buffers"]++);
}

std::string Capture::declare(std::string_view type, const std::string& noun) {
  std::string variable = noun + std::to_string(++counts_[noun]);
  write("declare", fmt::format("{} {};", type, variable));
  return variable;
}

std::string Capture::name_of(const void* handle) {
  if (knows(handle)) return names_.at(handle);
  refuse("the library uses an object that it was not seen to make");
  return "";
}

std::string Capture::save(const std::string& noun, std::string_view extension,
                          std::string_view bytes) {
  std::string& file = files_[hash_text(bytes)];
  if (file.empty()) {
    file = fmt::format("{}{}.{}", noun, ++counts_[noun + " file"], extension);
    try {
      os::write_file(folder_ / file, bytes);
    } catch (const std::exception&) {
      trouble_ = std::current_exception();
    }
    write("file", file);
  }
  return '"' + file + '"';
}

void Capture::read_back(std::string_view place, std::span<char> bytes) {
  const auto answer = read_back_answerer != nullptr ? read_back_answerer(bytes) : std::nullopt;
  if (!answer)
    return refuse("the library reads a result from the device whose true value is not known");
  write("read", fmt::format("compare<{}>(read_back({}, {}), {}, /*bound*/ {:.3g});", answer->type,
                            place, bytes.size(),
                            save("answer", "bin", {bytes.data(), bytes.size()}), answer->l2_bound));
}

void Capture::write(std::string_view kind, std::string_view text) {
  try {
    calls_.append(fmt::format("{} {}\n", kind, text));
  } catch (const std::exception&) {
    trouble_ = std::current_exception();
  }
}

std::string bytes_literal(const void* bytes, std::size_t count) {
  const std::span all(static_cast<const unsigned char*>(bytes), count);
  return fmt::format("{{{:#04x}}}", fmt::join(all, ", "));
}

}  // namespace fftcheck
