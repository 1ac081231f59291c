#pragma once

#include "sim/aie/design/lower/fifo_declarations.hpp"

// The parts of read_design(), in the order that it calls them.
namespace tilesim::design {

/// Gives each `aie.tile` and `aie.logical_tile` its place.
void place_tiles(Design& design);

/// False for any operation but a flow, a packet flow, a cascade flow or a shim allocation.
bool read_flow(const Op& op, Design& design);

/// Of `aie.mem` or `aie.memtile_dma`.
void read_dma_program(const Op& op, Design& design);

/// Gives each `aie.route_endpoint` a channel that no flow, chain or FIFO asks for, and connects
/// them.
void read_routes(const FifoDeclarations& declarations, Design& design);

/// Turns every object FIFO and link into buffers, locks, chains and routes.
void lower_object_fifos(const FifoDeclarations& declarations, Design& design);

/// False for any operation but a buffer, a lock or integer arithmetic.
bool read_resource(const Op& op, Design& design);

/// Refuses a circuit that would share a port with another flow.
void add_route(const models::aie::Route& route, const Place& place, Design& design);

/// Those that the design's flows, chains and shim allocations use so far.
std::set<Port> ports_in_use(const Design& design);

/// Has a channel pad with that word, which is for npu2 alone.
void set_pad_word(const Port& port, std::uint32_t word, const Place& place, Design& design);

/// A DMA channel that the tile has, from `MM2S` or `S2MM` and a number.
Port read_channel(TileId tile, const Term& direction, const Term& number);

}  // namespace tilesim::design
