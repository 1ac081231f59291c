// The columns of the table of machine operations, whose rows are in include/tilesim/operations/.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "isa/aie/context.hpp"

namespace tilesim::aie {

/// The six issue slots of a bundle, as bits. A set means "any one of these".
using Slots = std::uint8_t;
namespace slot {
inline constexpr Slots none = 0, lda = 1, ldb = 2, st = 4, alu = 8, mv = 16, vec = 32;
}

enum class Opcode {
#define OPERATION(name, ...) name,
#include "isa/aie/include/tilesim/operations/all.inc"
#undef OPERATION
};

/// What an operation touches besides its operands. It tells the optimiser what may move past it.
enum class Effect {
  pure,
  reads_modes,
  ordered,  ///< Has a side effect. It stays in order with others that do, and with reads_modes.
  synchronises,  ///< Hands buffers to or from other cores, so no access may move past it.
  loads,         ///< Reads through its pointer operands.
  stores,        ///< Writes through its pointer operands.
  gathers,       ///< Reads at addresses held in lanes, which could be anywhere.
};

/// Which operand lanes a result lane comes from. This is how padding lanes are found.
enum class Flow {
  lanewise,  ///< Lane i from lane i of each operand that has as many lanes.
  moves,     ///< Each result byte is zero or a copy of a vector byte, as scalar operands choose.
  mixes,
};

/// Yes-or-no facts about an operation, as bits.
enum class Trait : std::uint32_t {
  plain = 0,

  // Who carries it out. With none of these, its function does.
  not_modelled = 1 << 0,  ///< Nobody: a run that needs it is refused.
  needs_array = 1 << 1,   ///< Locks, streams, the cascade or registers. A lone tile refuses it.

  // Its registers. The vec slot needs no trait to read and write accumulators.
  from_acc = 1 << 2,       ///< Its vector operand is in an accumulator.
  to_acc = 1 << 3,         ///< Its result is.
  to_load_fifo = 1 << 4,   ///< Its result is the state of a load FIFO.
  to_store_fifo = 1 << 5,  ///< Its result is the state of the store FIFO.

  // How it is selected and scheduled.
  fuses_with_store = 1 << 6,  ///< It becomes one instruction with the store of its result.
  fuses_with_add = 1 << 7,  ///< It has room for another accumulator, and so can absorb an add_acc.
  barrier = 1 << 8,         ///< Nothing is scheduled across it.
  check_only = 1 << 9,      ///< It serves tilesim's checks, and a device has no code for it.

  // The lane types of Peano's intrinsic, by which its optimiser prices the load of an operand.
  typed_as_words = 1 << 10,  ///< Every vector has 32-bit lanes.
  typed_as_bytes = 1 << 11,  ///< The first has 8-bit lanes, and the rest 32-bit.
  typed_as_acc64 = 1 << 12,  ///< An accumulator has 64-bit lanes.

  // What it computes.
  adds = 1 << 13,           ///< A sum, of which a chain can be split over several registers.
  integer_sum = 1 << 14,    ///< A sum of accumulators under the control word of multiply_modes.h.
  bf16_factors = 1 << 15,   ///< Products of bfloat16 vectors.
  saturates = 1 << 16,      ///< Narrower integers, under the saturation mode.
  keeps_scale = 1 << 17,    ///< Integers in its operands' units, so an index stays an index.
  shuffles = 1 << 18,       ///< A permutation by the shuffle network, which can also broadcast.
  keeps_lanes = 1 << 19,    ///< A move in which no lane changes place, whatever its scalars are.
  whole_granule = 1 << 20,  ///< An access that rounds its address down to a multiple of its size.
  uses_fifo = 1 << 21,      ///< A step of a FIFO stream.
};

constexpr Trait operator|(Trait a, Trait b) {
  return static_cast<Trait>(static_cast<std::uint32_t>(a) | static_cast<std::uint32_t>(b));
}

/// An operation on one architecture. The result is written at stage `latency`, and operands are
/// read at stage 1, so a reader issues `latency` bundles later unless it reads late or by a bypass.
struct Issue {
  Slots slots = slot::none;  ///< None if it makes no code, or is an instruction's second result.
  std::uint8_t latency = 0;
  std::uint8_t accumulator_stage = 1;  ///< When it reads operands of its result's type.
  bool bypass = false;                 ///< One bundle sooner into its slot's other bypass users.
  Slots holds = slot::none;            ///< Units that it keeps busy beside its slot.
  /// Of its form that loads its operand too, if it has one.
  Slots load_slots = slot::none;
  std::uint8_t load_latency = 0;

  [[nodiscard]] constexpr Issue holding(Slots units) const {
    return {slots, latency, accumulator_stage, bypass, units, load_slots, load_latency};
  }
  [[nodiscard]] constexpr Issue with_load(Slots on, std::uint8_t after) const {
    return {slots, latency, accumulator_stage, bypass, holds, on, after};
  }
};

/// Most instructions of the mv slot that write a vector.
inline constexpr Issue vector_move{.slots = slot::mv, .latency = 2, .bypass = true};

inline constexpr unsigned max_operands = 12;
using Operands = std::array<Register, max_operands>;

/// An operation's function, behind one signature. It fills a result whose size is already set.
struct Semantics {
  void (*compute)(Context&, Register& result, const Operands&) = nullptr;
  unsigned operand_count = 0;
};

/// One row of the table.
struct Operation {
  Opcode opcode;
  std::string_view
      name;             ///< For messages and for the guest's symbols. Code asks the other columns.
  Semantics semantics;  ///< It has no function if it is `not_modelled` or `needs_array`.
  Effect effect;
  Flow flow;
  std::optional<Issue> aie2, aie2p;
  Trait traits;

  [[nodiscard]] constexpr bool has(Trait all) const { return (traits | all) == traits; }
  [[nodiscard]] const std::optional<Issue>& on(Architecture architecture) const {
    return architecture == Architecture::aie2 ? aie2 : aie2p;
  }
  /// Whether lane i of the result adds in lane i of each accumulator among the operands.
  [[nodiscard]] bool accumulates() const {
    const std::optional<Issue>& issue = aie2 ? aie2 : aie2p;
    return issue && issue->accumulator_stage > 1;
  }
};

std::span<const Operation> operations();

inline const Operation& row_of(Opcode opcode) {
  return operations()[static_cast<std::size_t>(opcode)];
}

/// Null when no row has that name.
const Operation* find_operation(std::string_view name);

}  // namespace tilesim::aie
