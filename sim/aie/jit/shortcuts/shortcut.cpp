#include "sim/aie/jit/shortcuts/shortcut.hpp"

#include "sim/aie/jit/emit/byte_moves.hpp"
#include "sim/aie/jit/shortcuts/call.hpp"

namespace tilesim::shortcuts {
namespace {

// With constant scalars, any row that only moves bytes is one shuffle of the host's.
Lanes move_bytes(Call& call) {
  constexpr unsigned size = 64;
  const bool is_binary = call.site.operands.size() > 1 && call.site.operands[1].size == size;
  const Lanes first = call.vector(0, 8, size), second = call.vector(is_binary, 8, size);
  const auto moves = jit::trace_byte_moves(*call.site.row, call.operands, call.site.result,
                                           call.target, call.site.live_lanes);
  call.require(moves && !moves->raises && call.site.result.size == size);
  if (!call.is_covered) return first;

  const auto source = [&](unsigned byte) {
    const auto [operand, place] = moves->sources[byte].value_or(jit::ByteSource());
    call.require(operand <= is_binary && place < size);
    return (operand * size + place) % (2 * size);
  };
  return first.pick(size, source, second).pick(size, [&](unsigned byte) {
    return byte + (moves->sources[byte] ? 0 : size);
  });
}

}  // namespace

const Shortcut* shortcut_for(const aie::Operation& row) {
  for (const std::span table : {float_shortcuts(), integer_shortcuts()}) {
    const auto found = std::ranges::find(table, row.opcode, &Shortcut::opcode);
    if (found != table.end()) return &*found;
  }
  static constexpr Shortcut mover{{}, move_bytes};
  return row.flow == aie::Flow::moves ? &mover : nullptr;
}

}  // namespace tilesim::shortcuts
