#include "harness/admission.hpp"

namespace fftcheck {

Admission::Ticket::Ticket(Admission& admission, Need need)
    : admission_(admission), need_(std::move(need)) {
  std::unique_lock lock(admission.mutex_);
  const std::uint64_t turn = admission.next_turn_++;
  Use& device = admission.devices_[need_.device];
  admission.changed_.wait(lock, [&] {
    return admission.turn_ == turn && admission.host_.has_room_for(need_.host_share) &&
           device.has_room_for(need_.device_share);
  });
  ++admission.turn_;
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
