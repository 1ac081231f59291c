#pragma once

#include "sim/aie/schedule/dependences.hpp"

namespace tilesim::schedule {

/// Peano's scheduling before register allocation, of which only the order lasts. How much a block
/// spills, and which of its values share a register, follow from that order.
void order_for_allocation(MachineBlock& block, Edges edges, aie::Architecture target);

/// The edges that let each of a loop's variables keep one register: its readers come before its
/// next value is made. Where they cannot, the block gets a copy.
void add_variable_edges(MachineBlock& block, Edges& edges);

}  // namespace tilesim::schedule
