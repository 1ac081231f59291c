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

/// How well we know what an operation computes, from best to worst.
enum class Evidence { silicon, reported, vendor_source, assumed };

/// What an operation touches besides its operands. It tells the optimiser what may move past it.
enum class Effect {
  pure,
  reads_modes,
  ordered,  ///< Sets a mode or signals: kept, and kept in order with its like and with reads_modes.
  loads,    ///< Reads through its pointer operands.
  stores,   ///< Writes through its pointer operands.
  gathers,  ///< Reads at addresses held in lanes, which could be anywhere.
};

/// Which operand lanes a result lane comes from. This is how padding lanes are found.
enum class Flow {
  lanewise,  ///< Lane i from lane i of each operand that has as many lanes.
  moves,     ///< Each result byte is zero or a copy of a vector byte, as scalar operands choose.
  mixes,
};

/// An operation on one architecture. The result is written at stage `latency`, and operands are
/// read at stage 1, so a reader issues `latency` bundles later unless it reads late or by a bypass.
struct Issue {
  Slots slots = slot::none;  ///< None for a marker, or for the second result of an instruction.
  std::uint8_t latency = 0;
  Evidence evidence = Evidence::assumed;
  std::uint8_t accumulator_stage = 1;  ///< When it reads operands of its result's type.
  bool bypass = false;                 ///< One bundle sooner into its slot's other bypass users.
  Slots holds = slot::none;            ///< Units that it keeps busy beside its slot.
  /// Outside the vec slot, whether its vector operand or its result is in an accumulator.
  bool takes_accumulator = false, gives_accumulator = false;

  template <class Field>
  [[nodiscard]] constexpr Issue with(Field Issue::* field, Field value) const {
    Issue changed = *this;
    changed.*field = value;
    return changed;
  }
  [[nodiscard]] constexpr Issue reading_accumulator_at(std::uint8_t stage) const {
    return with(&Issue::accumulator_stage, stage);
  }
  [[nodiscard]] constexpr Issue bypassed() const { return with(&Issue::bypass, true); }
  [[nodiscard]] constexpr Issue holding(Slots units) const { return with(&Issue::holds, units); }
  [[nodiscard]] constexpr Issue from_acc() const { return with(&Issue::takes_accumulator, true); }
  [[nodiscard]] constexpr Issue to_acc() const { return with(&Issue::gives_accumulator, true); }
};

inline constexpr unsigned max_operands = 12;
using Operands = std::array<Register, max_operands>;

/// A lane function behind one signature. The result arrives shaped, and is to be filled.
struct Semantics {
  void (*compute)(Context&, Register& result, const Operands&) = nullptr;
  unsigned operand_count = 0;
};

/// One row of the table in include/tilesim/operations/.
struct Operation {
  std::string_view name;
  Semantics semantics;  ///< Empty where the operation is not modelled.
  Effect effect;
  Flow flow;
  std::optional<Issue> aie2, aie2p;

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

/// Null when no row has that name.
const Operation* find_operation(std::string_view name);

}  // namespace tilesim::aie
