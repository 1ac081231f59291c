#include "models/aie/bank_contention.hpp"

#include <algorithm>

#include "models/aie/registers.hpp"
#include "models/aie/timing.hpp"

namespace tilesim::models::aie {

void BankContention::note_move(const Port& by, const Descriptor& descriptor, const Activity& core) {
  const TileTraits& tile = by.tile.traits();
  const std::uint32_t bank_words = tile.memory_bytes / tile.banks / 4;
  const unsigned in_use =
      core.state == Activity::State::busy ? banks_[0] | banks_[1] | banks_[2] | banks_[3] : 0;
  unsigned& banks = banks_[channel_number(by)] = 0;
  const std::uint32_t end = descriptor.buffer_offset + descriptor.buffer_length;
  for (std::uint32_t at = descriptor.buffer_offset; at < end;) {
    const std::uint32_t words = std::min(end - at, bank_words - at % bank_words);
    const unsigned bank = 1U << at / bank_words;
    if ((in_use & bank) != 0) contended_words_ += words;
    banks |= bank;
    at += words;
  }
}

std::uint64_t BankContention::take_stalls(const Timing& timing) {
  if (contended_words_ == 0) return 0;
  const auto cycles = static_cast<std::uint64_t>(contended_words_ * timing.bank_stall);
  contended_words_ -= static_cast<double>(cycles) / timing.bank_stall;
  return cycles;
}

}  // namespace tilesim::models::aie
