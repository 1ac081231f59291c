// Who may use the unit, and when: mstatus.MS and the acquire/release protocol. The one hart has a
// backend to itself, so a valid request is always granted at once.
#pragma once

#include <cstdint>

namespace tilesim::ame {

/// mstatus.MS.
enum class ContextStatus { off, initial, clean, dirty };

class Ownership {
 public:
  [[nodiscard]] ContextStatus status() const { return status_; }
  [[nodiscard]] bool enabled() const { return status_ != ContextStatus::off; }
  [[nodiscard]] bool owned() const { return owned_; }

  /// An owner may not turn MS off.
  [[nodiscard]] bool set_status(ContextStatus status) {
    if (owned_ && status == ContextStatus::off) return false;
    status_ = status;
    return true;
  }

  /// Returns what `ame.acquire` writes to rd.
  std::uint64_t acquire(std::uint64_t request) {
    constexpr std::uint64_t granted = 1, bad_descriptor = 4 << 1;
    const unsigned wait_mode = request & 3;
    const unsigned timeout_class = request >> 2 & 15;
    const bool known_timeout = timeout_class <= 3 || timeout_class == 15;
    if (request >> 6 != 0 || wait_mode > 1 || (wait_mode == 1 && !known_timeout))
      return bad_descriptor;
    change_hands(true);
    return granted;
  }

  void release() { change_hands(false); }
  void mark_dirty() { status_ = ContextStatus::dirty; }

 private:
  void change_hands(bool owned) {
    if (owned != owned_) status_ = ContextStatus::initial;
    owned_ = owned;
  }

  ContextStatus status_ = ContextStatus::off;
  bool owned_ = false;
};

}  // namespace tilesim::ame
