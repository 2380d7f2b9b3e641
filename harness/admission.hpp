// Lets cases in, first come first served, only while host and device memory hold them all. So our
// own workers never cause a failure by crowding a device.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace fftcheck {

class Admission {
 public:
  struct Need {
    std::string device;
    double host_share = 0;    // of the host's budget
    double device_share = 0;  // of the device's; 1 or more means alone on it
  };

  // Blocks until there is room, and holds that room while it lives.
  class Ticket {
   public:
    Ticket(Admission& admission, Need need);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

   private:
    Admission& admission_;
    Need need_;
  };

 private:
  struct Use {
    int cases = 0;
    double share = 0;

    bool has_room_for(double more) const {
      return cases == 0 || (more < 1 && share < 1 && share + more <= 1);
    }
    void change(int by, double each) { share = (cases += by) == 0 ? 0 : share + by * each; }
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t next_turn_ = 0, turn_ = 0;
  Use host_;
  std::map<std::string, Use> devices_;
};

}  // namespace fftcheck
