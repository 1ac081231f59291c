#pragma once

#include <array>
#include <cstdint>

#include "models/aie/activity.hpp"
#include "models/aie/descriptor.hpp"

namespace tilesim::models::aie {

/// What a compute tile's DMA costs its core where both use one bank. The DMA has slack, and loses
/// nothing. The core is taken to be using the buffers that the tile's channels moved last.
class BankContention {
 public:
  /// A channel has moved that descriptor's words.
  void note_move(const Port& by, const Descriptor& descriptor, const Activity& core);
  /// The whole cycles that the core has lost since the last call.
  std::uint64_t take_stalls(const Timing& timing);

 private:
  std::array<unsigned, 4> banks_{};  // For each channel, a bit for each bank of its last buffer.
  double contended_words_ = 0;
};

}  // namespace tilesim::models::aie
