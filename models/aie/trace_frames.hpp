#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace tilesim::models::aie {

/// What follows the header of a trace packet.
using TracePayload = std::array<std::uint32_t, 7>;

/// Writes the frames of an event-time trace. docs/aie/design-trace.md draws them.
class FrameWriter {
 public:
  /// The most cycles between two frames. A longer wait takes a sync frame for each such stretch.
  static constexpr std::uint64_t longest_gap = 0x3FFFF;

  std::vector<TracePayload> packets;  ///< Those that are full, for the caller to take.
  bool has_synced = false;

  /// `cycle` is the first that is traced.
  void start(std::uint64_t cycle, std::uint64_t timer);
  /// The events of these slots are asserted in each cycle of a stretch.
  void record(std::uint8_t slots, std::uint64_t begin, std::uint64_t end);
  /// `cycle` is the first that is not traced. The last packet is padded.
  void stop(std::uint64_t cycle);

 private:
  struct Frame {
    std::uint8_t slots = 0;
    std::uint32_t gap = 0;

    bool operator==(const Frame&) const = default;
  };

  std::uint32_t gap_until(std::uint64_t cycle);
  void add(Frame frame, std::uint64_t count);
  void put(Frame frame);
  void put_repeats();
  void put(std::uint32_t bits, unsigned bytes);

  std::uint64_t next_cycle_ = 0;
  Frame last_;
  std::uint64_t repeats_ = 0;  // Of the last frame, yet to be written.
  TracePayload payload_{};
  unsigned bytes_ = 0;
};

}  // namespace tilesim::models::aie
