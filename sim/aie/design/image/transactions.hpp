// Making a Transaction of what a file says, the same way for every format.
#pragma once

#include "sim/aie/design/image/container.hpp"

// What the array could never do becomes one that is not modelled, so a listing still shows the
// rest.
namespace tilesim::design::transaction {

Transaction write(std::uint64_t address, std::uint32_t value, std::uint32_t mask = UINT32_MAX);
Transaction block_write(std::uint64_t address, std::vector<std::uint32_t> words);
Transaction poll(std::uint64_t address, std::uint32_t value, std::uint32_t mask);
/// `place` has a byte each for the direction, row and column. `extent` has one each, from its
/// second, for the rows, the columns and the channel.
Transaction wait(std::uint32_t place, std::uint32_t extent);
Transaction patch(std::uint64_t address, HostPointer pointer, std::uint64_t offset);
Transaction no_effect(std::string name);
Transaction not_modelled(std::string name);

}  // namespace tilesim::design::transaction
