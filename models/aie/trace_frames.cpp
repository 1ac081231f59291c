#include "models/aie/trace_frames.hpp"

#include <bit>

namespace tilesim::models::aie {
namespace {

constexpr std::uint32_t start_frame = 0xF0000000, stop_frame = 0xDC000000, short_repeat = 0xE0,
                        long_repeat = 0xD800, filler = 0xFE, sync_frame = 0xFF;
constexpr unsigned most_short_repeats = 15, most_repeats = 1023;

// A frame is its opcode, then its slot or a bit for each slot, and then its gap.
struct Layout {
  unsigned bytes;
  std::uint32_t opcode;
  unsigned gap_bits;
};
constexpr std::array<Layout, 3> single{{{1, 0x00, 4}, {2, 0x8000, 10}, {3, 0xA00000, 18}}};
constexpr std::array<Layout, 3> multiple{{{2, 0xC000, 4}, {3, 0xD00000, 10}, {4, 0xD4000000, 18}}};

}  // namespace

void FrameWriter::start(std::uint64_t cycle, std::uint64_t timer) {
  put(start_frame | (timer >> 32 & 0xFFFFFF), 4);
  put(timer, 4);
  next_cycle_ = cycle;
  last_ = {};
}

void FrameWriter::record(std::uint8_t slots, std::uint64_t begin, std::uint64_t end) {
  if (slots == 0 || begin >= end) return;
  add({slots, gap_until(begin)}, 1);
  if (end - begin > 1) add({slots, 0}, end - begin - 1);
  next_cycle_ = end;
}

void FrameWriter::stop(std::uint64_t cycle) {
  const std::uint32_t gap = gap_until(cycle);
  put_repeats();
  put(stop_frame | gap, 4);
  while (bytes_ != 0) put(filler, 1);
}

std::uint32_t FrameWriter::gap_until(std::uint64_t cycle) {
  for (; cycle - next_cycle_ > longest_gap; next_cycle_ += longest_gap) {
    put_repeats();
    put(sync_frame, 1);
    last_ = {};
    has_synced = true;
  }
  return cycle - next_cycle_;
}

void FrameWriter::add(Frame frame, std::uint64_t count) {
  if (frame != last_) {
    put_repeats();
    put(last_ = frame);
    --count;
  }
  for (repeats_ += count; repeats_ >= most_repeats; repeats_ -= most_repeats)
    put(long_repeat | most_repeats, 2);
}

void FrameWriter::put(Frame frame) {
  const bool is_single = std::has_single_bit(frame.slots);
  const std::uint32_t which = is_single ? std::countr_zero(frame.slots) : frame.slots;
  for (const auto& [bytes, opcode, gap_bits] : is_single ? single : multiple) {
    if (frame.gap >> gap_bits == 0) return put(opcode | which << gap_bits | frame.gap, bytes);
  }
}

void FrameWriter::put_repeats() {
  const std::uint32_t count = std::exchange(repeats_, 0);
  if (count == 0) return;
  count <= most_short_repeats ? put(short_repeat | count, 1) : put(long_repeat | count, 2);
}

// A word fills from its high byte down, and no frame lies across two.
void FrameWriter::put(std::uint32_t bits, unsigned bytes) {
  while (bytes_ % 4 + bytes > 4) put(filler, 1);
  payload_[bytes_ / 4] |= bits << 8 * (4 - bytes_ % 4 - bytes);
  bytes_ += bytes;
  if (bytes_ != sizeof payload_) return;
  packets.push_back(std::exchange(payload_, {}));
  bytes_ = 0;
}

}  // namespace tilesim::models::aie
