#include "harness/run/admission.hpp"

#include <utility>

namespace fftcheck {

Admission::Ticket::Ticket(Admission& admission, Need need)
    : admission_(admission), need_(std::move(need)) {
  std::unique_lock lock(admission.mutex_);
  Use& device = admission.devices_[need_.device];
  const auto queue_for = [&](Use& use, double share) {
    const std::uint64_t turn = use.next_turn++;
    admission.changed_.wait(lock, [&] { return use.turn == turn && use.has_room_for(share); });
  };
  // It keeps its turn at the device while it waits for the host, so nobody can take that room.
  queue_for(device, need_.device_share);
  queue_for(admission.host_, need_.host_share);
  ++device.turn;
  ++admission.host_.turn;
  admission.host_.change(1, need_.host_share);
  device.change(1, need_.device_share);
  admission.changed_.notify_all();
}

Admission::Ticket::~Ticket() {
  const std::lock_guard lock(admission_.mutex_);
  admission_.host_.change(-1, need_.host_share);
  admission_.devices_[need_.device].change(-1, need_.device_share);
  admission_.changed_.notify_all();
}

}  // namespace fftcheck
