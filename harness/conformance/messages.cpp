// Checks of the conversation itself, on the bare channel, where a surplus line can be seen.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/json_text.hpp"
#include "core/text.hpp"
#include "drivers/api/protocol.hpp"
#include "harness/conformance/conformance.hpp"

namespace fftcheck {
namespace {

using Channel = os::Process::Channel;
using Json = nlohmann::json;

constexpr double seconds_of_silence = 0.1;
constexpr double least_timeout = 30;  // these requests load the driver
constexpr double seconds_to_exit = 10;

class Conversation {
 public:
  explicit Conversation(const ConformanceSubject& subject)
      : subject_(subject),
        process_(subject.spec),
        timeout_(std::max(subject.timeout, least_timeout)) {}

  // What is wrong, unless the request gets exactly one reply, with the status `wanted`.
  std::string expect(const Json& request, std::string_view wanted, std::string_view why) {
    const std::string sent = dump_json(request);
    std::string line;
    Channel channel = process_.send(sent, after_seconds(timeout_));
    if (channel == Channel::ok) channel = process_.receive(line, after_seconds(timeout_));
    if (channel != Channel::ok) {
      if (channel == Channel::closed) subject_.rule_out_signal(process_.stop(seconds_to_exit));
      return lose(fmt::format("it gave no reply to {}; {}", sent, why));
    }
    if (std::string more;
        process_.receive(more, after_seconds(seconds_of_silence)) == Channel::ok) {
      return lose(fmt::format("after its reply to {} it sent {}; send one line for each request",
                              sent, in_quotes(more)));
    }
    reply_ = nests_too_deep(line) ? Json() : Json::parse(line, nullptr, false);
    if (reply_.contains("status") && reply_["status"] == std::string(wanted)) return "";
    return fmt::format("it answered {} with {}, and not '{}'; {}", sent, in_quotes(line), wanted,
                       why);
  }

  std::string hang_up() {
    const auto exit = process_.stop(seconds_to_exit);
    if (exit && exit->success()) return "";
    return fmt::format("it {}; when its requests end, it must exit with status 0",
                       exit ? exit->describe() : "cannot be killed");
  }

  const Json& reply() const { return reply_; }
  bool lost() const { return lost_; }

 private:
  std::string lose(std::string words) {
    lost_ = true;
    return words;
  }

  const ConformanceSubject& subject_;
  os::Process process_;
  double timeout_;
  Json reply_;
  bool lost_ = false;
};

bool lists_again(const Json& reply, const std::vector<DeviceInfo>& devices) {
  try {
    const auto again = reply.at("devices").get<std::vector<DeviceInfo>>();
    return std::equal(devices.begin(), devices.end(), again.begin(), again.end(),
                      [](auto& a, auto& b) { return a.key == b.key && a.uuid == b.uuid; });
  } catch (const Json::exception&) {
    return false;
  }
}

}  // namespace

void check_messages(const ConformanceSubject& subject, const std::vector<DeviceInfo>& devices,
                    int device) {
  Conversation talk(subject);
  const auto expect = [&](const char* name, const Json& request, const char* status,
                          const char* why) {
    return !talk.lost() && subject.check(name, [&] { return talk.expect(request, status, why); });
  };
  if (!expect("unknown-field", {{"op", "hello"}, {"protocol", protocol_version}, {"x_new", 1}},
              "ok", "ignore the fields that you do not know, since later versions add some")) {
    return;
  }
  subject.check("same-identity", [&] {
    return lists_again(talk.reply(), devices)
               ? ""
               : "a second process lists other keys, so it could not take over after a crash";
  });
  const auto open = [](std::size_t index) {
    return nlohmann::json{
        {"op", "open"}, {"device", index}, {"variables", steering_variable_names()}};
  };
  expect("no-such-device", open(devices.size()), "unavailable",
         "there is no device with that index");
  expect("open", open(device), "ok", "it listed that device");
  expect("unknown-request", {{"op", "x_new"}}, "unsupported",
         "decline the requests that you do not know, and go on");
  expect("idle-release", {{"op", "release"}}, "ok", "with no plan, 'release' does nothing");
  if (!talk.lost()) subject.check("hang-up", [&] { return talk.hang_up(); });
}

}  // namespace fftcheck
