// Lets cases in only while host and device memory hold them all, so our own workers never cause a
// failure by crowding a device. Each device has a queue of its own, so that a hang on one holds up
// no other.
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
    std::uint64_t next_turn = 0, turn = 0;  // of its queue

    bool has_room_for(double more) const {
      return cases == 0 || (more < 1 && share < 1 && share + more <= 1);
    }
    void change(int by, double each) { share = (cases += by) == 0 ? 0 : share + by * each; }
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  Use host_;
  std::map<std::string, Use> devices_;
};

}  // namespace fftcheck
