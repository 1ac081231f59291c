#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "sim/schedule/instruction.hpp"

namespace tilesim::schedule {

using MayAlias = std::function<bool(const MachineInstruction&, const MachineInstruction&)>;

/// The bundles that instructions [first, last) of a block take, when each goes into the earliest
/// bundle that its operands and slots allow, longest chain first. Only the last may end a region.
std::uint32_t list_schedule(std::span<const MachineInstruction> block, unsigned first,
                            unsigned last, const MayAlias& may_alias);

}  // namespace tilesim::schedule
