#include "drivers/api/worker.hpp"

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>

#include "cases/options/name.hpp"
#include "core/clock.hpp"
#include "core/json_text.hpp"
#include "core/os/library.hpp"
#include "core/os/process.hpp"
#include "core/os/system.hpp"
#include "drivers/api/capture.hpp"
#include "drivers/api/comma_locale.hpp"
#include "drivers/api/probe_driver.hpp"
#include "drivers/api/protocol.hpp"
#include "drivers/api/threaded_plan.hpp"

namespace fftcheck {
namespace {

class WorkerSession {
 public:
  using Json = nlohmann::json;

  WorkerSession(std::function<std::unique_ptr<Driver>()> make_driver, std::span<std::byte> window)
      : make_driver_(std::move(make_driver)), window_(window) {}

  Json answer(const std::string& line) {
    try {
      Json reply = dispatch(Json::parse(line));
      reply["status"] = name_of(ReplyStatus::ok);
      return reply;
    } catch (const Unavailable& error) {
      return refusal(ReplyStatus::unavailable, error);
    } catch (const Unsupported& error) {
      return refusal(ReplyStatus::unsupported, error);
    } catch (const OutOfMemory& error) {
      return refusal(ReplyStatus::out_of_memory, error);
    } catch (const std::bad_alloc& error) {
      return refusal(ReplyStatus::out_of_memory, error);
    } catch (const DeviceLost& error) {
      return refusal(ReplyStatus::device_lost, error);
    } catch (const LibraryError& error) {
      return refusal(ReplyStatus::error, error);
    } catch (const std::exception& error) {
      return refusal(ReplyStatus::internal, error);
    }
  }

 private:
  static Json refusal(ReplyStatus status, const std::exception& error) {
    return {{"status", name_of(status)}, {"message", error.what()}};
  }

  Json dispatch(const Json& request) {
    const auto op = request.at("op").get<std::string>();
    if (op == "hello") return hello();
    if (!driver_) throw InternalError("'hello' must come first");
    if (op == "open") return open(request);
    if (op == "supports") return supports(case_of(request));
    if (op == "plan") {
      beside_ = request.value("beside", false) ? std::move(plan_) : nullptr;
      return plan(case_of(request), {request.value("keep_kernels", false)});
    }
    if (op == "probe") return probe(request);
    if (op == "release") {
      plan_ = std::move(beside_);
      return {};
    }
    if (op == "swap") {
      plan_.swap(beside_);
      return {};
    }
    if (op == "capture") {
      Capture::start(request.at("folder").get<std::string>());
      return {};
    }
    if (op == "memory") return memory();
    if (op != "upload" && op != "download" && op != "execute" && op != "rebind") {
      throw Unsupported("this worker does not know the request '" + op + "'");
    }
    if (!plan_) throw InternalError("'" + op + "' needs a plan");
    if (op == "rebind") {
      plan_->rebind(request.at("set"));
      return {};
    }
    if (op == "execute") return execute(request.at("step"));
    if (Capture::started() != nullptr) throw InternalError("a capture computes no results");
    const auto bytes = request.at("bytes").get<std::size_t>();
    if (bytes > window_.size()) throw InternalError("a transfer must fit in the window");
    if (op == "upload") {
      plan_->upload(request.at("buffer"), request.at("offset"), window_.first(bytes));
    } else {
      plan_->download(request.at("buffer"), request.at("offset"), window_.first(bytes));
    }
    return {};
  }

  // A worker built outside this tree outlives its release, and then meets newer inputs and options.
  static Case case_of(const Json& request) {
    try {
      return parse_case(request.at("case").at("name").get<std::string>());
    } catch (const UsageError& error) {
      throw Unsupported(std::string("rebuild this worker with a newer fftcheck: ") + error.what());
    }
  }

  Json hello() {
    if (!driver_) driver_ = make_driver_();
    auto devices = driver_->devices();
    for (auto device = devices.begin(); device != devices.end(); ++device) {
      device->key.instance =
          static_cast<int>(std::count_if(devices.begin(), device, [&](const auto& d) {
            return same_lineage(d.key, device->key);
          }));
    }
    device_count_ = static_cast<int>(devices.size());
    return {
        {"protocol", protocol_version}, {"devices", devices}, {"features", driver_->features()}};
  }

  Json open(const Json& request) {
    const int device = request.at("device");
    if (device < 0 || device >= device_count_) throw Unavailable("there is no such device");
    driver_->open(device);
    Json reply = {
        {"libraries", os::loaded_build_ids()},
        {"variables", values_of_variables(request.value("variables", std::vector<std::string>{}))},
        {"limits", resource_limits()}};
    if (const auto why = driver_->lacks_paths()) reply["no_paths"] = *why;
    return reply;
  }

  Json supports(const Case& c) {
    if (const auto reason = missing_feature(c, driver_->features())) throw Unsupported(*reason);
    if (const auto reason = driver_->declines(c)) throw Unsupported(*reason);
    if (c.replan > 0 && !os::heap_bytes())
      throw Unsupported("memory can be counted only with the allocator of glibc 2.33 or later");
    return {};
  }

  Json plan(const Case& c, const PlanOptions& options) {
    plan_.reset();
    supports(c);
    const Stopwatch watch;
    {
      std::optional<CommaLocale> locale;
      if (c.locale == Locale::comma) locale.emplace();
      Capture::during("plan", [&] {
        plan_ = c.threads > 1 ? std::make_unique<ThreadedPlan>(*driver_, c, options)
                              : driver_->plan(c, options);
      });
    }
    Json reply = {{"seconds", watch.seconds()}, {"settings", plan_->settings()}};
    for (int step = 0; step < (c.roundtrip ? 2 : 1); ++step) {
      reply["promises"].push_back(plan_->promises(step));
    }
    if (c.workarea) reply["work_area_bytes"] = plan_->work_area_bytes();
    if (options.keep_kernels) reply["kernels"] = plan_->kernels();
    paths_sent_.clear();
    return with_paths(std::move(reply));
  }

  Json execute(int step) {
    double seconds = 0;
    Capture::during("execute", [&] { seconds = plan_->execute(step); });
    return with_paths({{"seconds", seconds}});
  }

  Json memory() {
    Json reply = {{"host_bytes", os::heap_bytes().value()}};
    if (const auto bytes = driver_->device_bytes()) reply["device_bytes"] = *bytes;
    return reply;
  }

  Json with_paths(Json reply) {
    for (const auto& path : plan_->paths()) {
      if (paths_sent_.insert(path).second) reply["paths"].push_back(path);
    }
    return reply;
  }

  Json probe(const Json& request) {
    auto* prober = dynamic_cast<ProbeDriver*>(driver_.get());
    if (prober == nullptr) throw Unsupported("this is not a probe worker");
    plan_.reset();
    plan_ =
        prober->prepare({request.at("probe"), request.at("kernel"),
                         from_name<Precision>(request.at("precision").get<std::string>()).value(),
                         request.at("fastmath"), request.at("work_group"), request.at("groups")});
    return {};
  }

  std::function<std::unique_ptr<Driver>()> make_driver_;
  std::span<std::byte> window_;
  int device_count_ = 0;
  std::set<std::string> paths_sent_;  // of the current plan
  std::unique_ptr<Driver> driver_;
  std::unique_ptr<Plan> plan_, beside_;  // after the driver, so that they are destroyed first
};

}  // namespace

int serve(const std::function<std::unique_ptr<Driver>()>& make_driver) {
  // What a library prints just before it crashes is often the only clue.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  try {
    os::ParentChannel channel;
    find_own_locale();
    WorkerSession session(make_driver, channel.window());
    for (std::string line; channel.receive(line);) channel.send(dump_json(session.answer(line)));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return static_cast<int>(ExitCode::usage);
  }
}

}  // namespace fftcheck
