#pragma once

#include <array>
#include <vector>

#include "sim/aie/schedule/instruction.hpp"

namespace tilesim::schedule {

/// When each instruction of a block issues, and in which slot.
struct Schedule {
  std::vector<int> cycles;
  std::vector<aie::Slots> slots;
};

/// The slots that an instruction could take, in the order that Peano tries them.
inline constexpr aie::Slots slot_preference[] = {aie::slot::ldb, aie::slot::lda, aie::slot::mv,
                                                 aie::slot::st,  aie::slot::alu, aie::slot::vec};

/// A reservation table. With a `period`, which is a loop's II, it is a modulo reservation table.
/// Without one, a block is filled from its end: its last cycle is 0, and the rest are negative.
class Bundles {
 public:
  /// Peano's first pipeliner looks only at slots. Its schedulers look at ports too, and after
  /// allocation at banks.
  enum class Hazards { slots, ports, all };

  Bundles(const MachineBlock& block, Hazards hazards, int period = 0);

  /// The slot that the instruction would take in that cycle, if there is room for it.
  [[nodiscard]] std::optional<aie::Slots> room(unsigned instruction, int cycle) const;
  /// Returns whether there was room.
  bool place(unsigned instruction, int cycle);

  Schedule schedule;

 private:
  struct Cycle {
    std::uint32_t units = 0;
    std::array<const llvm::Value*, 2> loaded = {};  // By lda and by ldb.
  };

  [[nodiscard]] std::size_t index_of(int cycle) const;
  template <class Visit>
  bool all_claims(unsigned instruction, aie::Slots slot, const Visit& visit) const;

  const MachineBlock& block_;
  Hazards hazards_;
  int period_;
  std::vector<Cycle> cycles_;
};

}  // namespace tilesim::schedule
