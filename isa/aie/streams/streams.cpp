// What the FIFO of a bfp16, unaligned or sparse stream holds, and where that leaves its pointer.
#include "isa/aie/functions.hpp"
#include "isa/aie/streams/load_fifo.hpp"

namespace tilesim::aie::op {
namespace {

constexpr Notice moved{Notice::Kind::assumed_semantics,
                       "this stream was given another pointer while its FIFO held bytes: reset it, "
                       "or flush it first"};

constexpr int fifo_bytes = 128;

// A stream's pointer carries a mark and its FIFO's count, just above the address. A stray pointer
// may carry or borrow into those bits, but not so as to make the mark.
constexpr unsigned count_shift = 20;
constexpr std::uint64_t count_bits = 0xFF << count_shift, mark = 1 << 30, mark_bits = 3 << 29;

unsigned count_in(Pointer pointer) {
  return (pointer.bits & mark_bits) == mark ? (pointer.bits & count_bits) >> count_shift : 0;
}

Pointer unmarked(Pointer pointer) {
  return count_in(pointer) == 0 ? pointer : Pointer{pointer.bits & ~(mark | count_bits)};
}

}  // namespace

int held_after(const Context& context, Pointer at, unsigned held, unsigned taken) {
  const unsigned word = context.architecture == Architecture::aie2 ? 32 : 64;
  held = std::min<unsigned>(held, fifo_bytes);
  const int left = static_cast<int>(held - taken);
  const int loaded = left + static_cast<int>(word - (at.address() + held) % word);
  return loaded <= fifo_bytes ? loaded : left;
}

void stream_pointer(Context&, Register& result, Pointer next_byte, unsigned held, int direction) {
  const Pointer ahead = unmarked(next_byte) + static_cast<int>(held * direction);
  result.set(0,
             held == 0 ? next_byte.bits : ahead.bits | mark | (held << count_shift & count_bits));
}

void stream_next_byte(Context& context, Register& result, Pointer pointer, unsigned held,
                      int direction) {
  if (held != 0 && held != count_in(pointer)) context.raise(moved);
  result.set(0,
             (held == 0 ? pointer : unmarked(pointer) + static_cast<int>(held * -direction)).bits);
}

void stream_held(Context&, Register& result, Pointer pointer) { result.set(0, count_in(pointer)); }

}  // namespace tilesim::aie::op
