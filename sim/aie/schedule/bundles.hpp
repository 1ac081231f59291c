#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/aie/schedule/instruction.hpp"

namespace tilesim::schedule {

/// A reservation table: which instructions of a block are in which bundle. With a `period`, which
/// is a loop's II, it is a modulo reservation table.
class Bundles {
 public:
  explicit Bundles(std::span<const MachineInstruction> code, int period = 0)
      : code_(code), period_(period), bundles_(period) {}

  /// The placed instructions that conflict with `instruction` issuing in that cycle.
  [[nodiscard]] std::vector<unsigned> blockers(unsigned instruction, int cycle) const;

  void place(unsigned instruction, int cycle);
  void remove(unsigned instruction, int cycle);

 private:
  [[nodiscard]] std::span<const unsigned> at(int cycle) const;

  std::span<const MachineInstruction> code_;
  int period_;
  std::vector<std::vector<unsigned>> bundles_;
};

/// A slot for each of the instructions, or nothing if they cannot share a bundle.
std::optional<std::vector<aie::Slots>> assign_slots(std::span<const MachineInstruction> code,
                                                    std::span<const unsigned> bundle);

}  // namespace tilesim::schedule
