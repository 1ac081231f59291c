#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "isa/ame/outcome.hpp"

namespace tilesim::models::ame {

/// The parts of the matrix unit that work side by side.
enum class Pipe { memory, array, lanes };

/// When each M and Acc register may next be read and written. Registers are not renamed.
class Scoreboard {
 public:
  /// A cycle, and the pipe whose instruction holds a register until then.
  struct Hold {
    std::uint64_t until = 0;
    Pipe by = Pipe::lanes;

    void extend(const Hold& other) {
      if (other.until > until) *this = other;
    }
  };

  /// What keeps the instruction from starting for longest.
  [[nodiscard]] Hold hazard(const tilesim::ame::Work& work) const {
    Hold latest;
    for_each(work.m_read, work.acc_read, [&](unsigned r) { latest.extend(written_[r]); });
    for_each(work.m_written, work.acc_written, [&](unsigned r) { latest.extend(used_[r]); });
    return latest;
  }

  void claim(const tilesim::ame::Work& work, Pipe pipe, std::uint64_t read_until,
             std::uint64_t finished) {
    for_each(work.m_read, work.acc_read, [&](unsigned r) { used_[r].extend({read_until, pipe}); });
    for_each(work.m_written, work.acc_written,
             [&](unsigned r) { written_[r] = used_[r] = {finished, pipe}; });
  }

 private:
  template <class Visit>
  static void for_each(std::uint32_t m, std::uint32_t acc, Visit visit) {
    for (std::uint64_t all = std::uint64_t{acc} << 32 | m; all != 0; all &= all - 1) {
      visit(std::countr_zero(all));
    }
  }

  std::array<Hold, 64> written_, used_;
};

}  // namespace tilesim::models::ame
