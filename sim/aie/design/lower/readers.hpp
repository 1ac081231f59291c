#pragma once

#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

// The parts of read_design(), in the order that it calls them.

/// Gives each `aie.tile` and `aie.logical_tile` its place.
void place_tiles(Design& design);

/// Of each buffer and lock, whether it stands in the device or in a region at any depth.
void declare_resources(Design& design);

/// False for any operation but a flow, a packet flow, a shim allocation, or read_switchbox()'s.
bool read_flow(const Op& op, Design& design);

/// False for any operation but a switchbox, a shim's mux or a wire.
bool read_switchbox(const Op& op, Design& design);

/// Of `aie.mem`, `aie.memtile_dma` or `aie.shim_dma`.
void read_dma_program(const Op& op, Design& design);

/// Of every `aie.cascade_flow` and `aie.configure_cascade`.
void read_cascades(Design& design);

/// Turns each `aie.trace` into a flow and register writes, and refuses one that mlir-aie would.
void read_traces(Design& design);

/// Whether lower_object_fifos() reads this operation of a device.
bool declares_fifo(const Op& op);

/// Turns every object FIFO, link, pool and endpoint into buffers, locks, chains and routes.
void lower_object_fifos(Design& design);

/// Refuses a descriptor of the design's own chains that mlir-aie's verifier would, and spells out
/// how one goes on that is longer than its dimensions.
void verify_chains(Design& design);

/// Sets the switches to carry the routes, or says which cannot be routed.
void route_flows(Design& design);

// What those parts share.

/// Rules for the whole of a tile's DMA program, whichever blocks its channels reach.
void verify_dma_program(const Op& program, TileId tile);
/// aiecc writes a descriptor with both of its locks or with none, unless it receives out of order.
void verify_lock_uses(const Op& program);

/// The `aie.trace.host_config` of a sequence, or null.
const Op* trace_host_config(const Op& sequence);

void add_route(const models::aie::Route& route, const Place& place, Design& design);

/// Has a channel pad with that word, which is for npu2 alone.
void set_pad_word(const Port& port, std::uint32_t word, const Place& place, Design& design);

/// A DMA channel that the tile has, from `MM2S` or `S2MM` and a number.
Port read_channel(TileId tile, const Term& direction, const Term& number);

/// A port that the tile's switch has, from `North : 2`.
models::aie::SwitchPort read_switch_port(const Terms& terms, TileId tile, models::aie::Side side,
                                         const Design& design);

/// Packets lose their headers on the way to a DMA, unless the text says otherwise.
bool keeps_header_by_default(TileId tile, models::aie::SwitchPort master);

/// Whether a cascade can run from one tile to the other.
bool is_cascade(TileId from, TileId to);

}  // namespace tilesim::design
