#pragma once

#include <array>

#include "models/aie/dependence_graph.hpp"
#include "models/aie/waiting.hpp"

namespace tilesim::models::aie {

/// Passes one whole packet at a time, to whoever asks first. In deterministic merge it goes round
/// four positions instead, and takes a set number of packets from one slave at each.
class Arbiter {
 public:
  StepId freed_by = 0;

  /// Whether a packet may start now from the slave with that number.
  [[nodiscard]] bool admits(unsigned slave) const {
    if (is_taken_) return false;
    return !merges() || (packets_at(position_) != 0 && slave_at(position_) == slave);
  }
  /// Senders are woken in the order of their turns.
  WaitList& changed() { return changed_; }

  void take() { is_taken_ = true; }
  void free() {
    is_taken_ = false;
    ++passed_;
    settle();
  }

  // The registers of deterministic merge: two of positions, and then the enable.
  [[nodiscard]] std::uint32_t read(unsigned word) const { return words_[word]; }
  void write(unsigned word, std::uint32_t value) {
    words_[word] = value;
    position_ = passed_ = 0;
    settle();
  }
  void reset() {
    for (unsigned word = 0; word < words_.size(); ++word) write(word, 0);
  }

 private:
  static constexpr unsigned positions = 4;

  [[nodiscard]] bool merges() const { return (words_[2] & 1) != 0; }
  [[nodiscard]] unsigned fields_at(unsigned position) const {
    return words_[position / 2] >> position % 2 * 16;
  }
  [[nodiscard]] unsigned slave_at(unsigned position) const { return fields_at(position) & 31; }
  [[nodiscard]] unsigned packets_at(unsigned position) const {
    return fields_at(position) >> 8 & 63;
  }

  // Moves on past each position that has had its packets.
  void settle() {
    for (unsigned step = 0; step < positions && passed_ >= packets_at(position_); ++step) {
      position_ = (position_ + 1) % positions;
      passed_ = 0;
    }
    changed_.wake_all();
  }

  bool is_taken_ = false;
  WaitList changed_;
  std::array<std::uint32_t, 3> words_{};
  unsigned position_ = 0, passed_ = 0;
};

}  // namespace tilesim::models::aie
