// What each instruction does. Scalar work is emitted as it is, and vector work as rows of the
// operation table, which source uses too.
#pragma once

#include <span>
#include <string_view>

#include "isa/aie/encoding/outline.hpp"

namespace tilesim::binary {

class Execution;

/// What the survey needs to know of an instruction. A jump's target is its last operand.
enum class Role {
  work,
  move,    ///< Its first operand gets the last, or the sum of a register and a number.
  branch,  ///< A jump that may not be taken.
  jump,
  call,
  halt,
};

struct Meaning {
  std::string_view outlines;
  /// Runs at the stage of its last read.
  void (*compute)(Execution&);
  /// How many bytes it loads, if it does.
  unsigned (*loads)(const aie::encoding::Instruction&) = nullptr;
  /// Runs at stage 1, in place of the usual work on an address. What it writes lands at once.
  void (*prepare)(Execution&) = nullptr;
  /// Runs at the memory stage, for a FIFO, whose operations move their own bytes.
  void (*access)(Execution&) = nullptr;
  Role role = Role::work;
};

/// For what is not modelled: a run that reaches it is refused, by its name.
void refuse(Execution& run);

/// The first row that matches. An instruction with none is refused.
const Meaning& meaning_of(const aie::encoding::Outline& outline);

std::span<const Meaning> control_meanings();
std::span<const Meaning> port_meanings();
std::span<const Meaning> arithmetic_meanings();
std::span<const Meaning> scalar_move_meanings();
std::span<const Meaning> memory_meanings();
std::span<const Meaning> multiply_meanings();
std::span<const Meaning> float_multiply_meanings();
std::span<const Meaning> vector_meanings();
std::span<const Meaning> permute_meanings();
std::span<const Meaning> resize_meanings();
std::span<const Meaning> fifo_meanings();

}  // namespace tilesim::binary
