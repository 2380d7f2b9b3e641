#include "harness/workers/captured_calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/os/files.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace fftcheck {
namespace {

constexpr std::size_t most_captured_bytes = std::size_t{256} << 20;

// Returns the failure that cut the capture short, if one did.
std::optional<WorkerFailure> run_capture(Target target, const Case& c, std::int64_t runs,
                                         double timeout, const std::filesystem::path& folder) {
  // A library that finds a kernel in its own cache hands over no source.
  const Backend* backend = builtin_backend(target.device.key.backend);
  if (backend != nullptr && !backend->cache_variable.empty()) {
    const std::string variable(backend->cache_variable);
    target.spec.environment[variable].reset();
    target.environment["variables"].erase(variable);
  }
  std::shared_ptr<WorkerClient> worker;
  try {
    worker = start_worker(target, timeout);
    worker->ask(Stage::start, {{"op", "capture"}, {"folder", folder.string()}},
                [](const nlohmann::json& /*reply*/) {});
  } catch (const WorkerFailure& failure) {
    throw Unsupported(failure.status == ReplyStatus::unsupported
                          ? failure.what()
                          : fmt::format("no worker could capture the calls: {}", failure.what()));
  }
  try {
    worker->begin_plan(c, {});
    worker->finish_plan(c);
    for (int run = 0; run < runs; ++run) {
      if (c.rebind) worker->rebind(run);
      for (int step = 0; step < (c.roundtrip ? 2 : 1); ++step) worker->execute(step);
    }
  } catch (const WorkerFailure& failure) {
    return failure;
  }
  return std::nullopt;
}

class CaptureReader {
 public:
  explicit CaptureReader(std::filesystem::path folder) : folder_(std::move(folder)) {
    const std::string text = read("calls.txt");
    for (const auto line : split(text, '\n')) {
      if (line.empty()) continue;
      const auto space = line.find(' ');
      require(space != line.npos &&
              std::all_of(line.begin(), line.end(), [](char c) { return c >= ' ' && c <= '~'; }));
      add(line.substr(0, space), std::string(line.substr(space + 1)));
    }
  }

  CapturedCalls calls;
  std::vector<int> launches;  // in each stage

 private:
  static void require(bool sound) {
    if (!sound) throw Unsupported("the worker's record of the calls is damaged");
  }

  std::string read(const std::string& name) {
    std::error_code missing;
    const auto bytes = std::filesystem::file_size(folder_ / name, missing);
    require(!missing);
    if ((bytes_ += bytes) > most_captured_bytes) {
      throw Unsupported(fmt::format("the library's kernels and tables take more than {}",
                                    format_bytes(most_captured_bytes)));
    }
    return os::read_file(folder_ / name, most_captured_bytes);
  }

  void add(std::string_view kind, std::string text) {
    if (kind == "refuse") throw Unsupported(text);
    if (kind == "compiled") {
      calls.ends_in_compiler = false;
    } else if (calls.ends_in_compiler) {
      // What follows a failed compilation is the library's cleaning up.
    } else if (kind == "plan" || kind == "execute") {
      calls.stages.emplace_back();
      launches.push_back(0);
    } else if (kind == "declare") {
      calls.declarations.push_back(std::move(text));
    } else if (kind == "file") {
      require(slug(text) == text);
      calls.files[text] = read(text);
    } else {
      require(!calls.stages.empty() &&
              (kind == "call" || kind == "launch" || kind == "compile" || kind == "read"));
      calls.reads_back |= kind == "read";
      calls.ends_in_compiler = kind == "compile";
      launches.back() += kind == "launch" ? 1 : 0;
      // Only waiting is ever done twice over, and once is as good.
      auto& stage = calls.stages.back();
      if (!text.ends_with("();") || stage.empty() || stage.back() != text)
        stage.push_back(std::move(text));
    }
  }

  std::filesystem::path folder_;
  std::uintmax_t bytes_ = 0;
};

}  // namespace

CapturedCalls capture_calls(const Target& target, const Case& c, std::int64_t runs,
                            double timeout) {
  const os::TemporaryFolder folder;
  const auto failure = run_capture(target, c, runs, timeout, folder.path());
  CaptureReader record(folder.path());
  if (record.calls.ends_in_compiler && !failure)
    throw Unsupported("the library went on after one of its kernels had failed to compile");
  if (record.calls.ends_in_compiler) return std::move(record.calls);
  if (failure) {
    throw Unsupported(fmt::format(
        "the case fails even when no kernel is launched, and not while one is compiled: {}",
        failure->what()));
  }
  if (record.launches.size() < 2 ||
      std::count(record.launches.begin() + 1, record.launches.end(), 0) > 0)
    throw Unsupported("the library was not seen to launch any kernel for this case");
  return std::move(record.calls);
}

}  // namespace fftcheck
