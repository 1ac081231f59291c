#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/design/lower/fifos/pools.hpp"
#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

// Each segment needs one endpoint to fill it and one to drain it. Older releases of mlir-aie build
// a FIFO that lacks one, and so does aiecc's --skip-objectFifo-verify, so that gets only a note.
void verify_users(const Pools& pools, std::size_t index, Design& design) {
  const Pool& pool = pools.pools[index];
  for (std::size_t segment = 0; segment < pool.segments.size(); ++segment) {
    for (const bool fill : {false, true}) {
      const std::size_t count = pools.users(index, segment, fill);
      const std::string_view verb = fill ? "fills" : "drains";
      if (count > 1) {
        exceed(pool.place,
               fmt::format("more than one endpoint {} segment {} of this pool", verb, segment));
      }
      const bool host_does =
          pool.tile.kind() == TileKind::shim && pools.users(index, segment, !fill) != 0;
      if (count == 1 || host_does || (fill && !pool.initial.empty())) continue;
      if (pool.is_stated)
        exceed(pool.place, fmt::format("no endpoint {} segment {} of this pool", verb, segment));
      design.notes.emplace_back(
          pool.place,
          fmt::format("nothing {} '{}' on tile {}, which newer releases of aiecc refuse", verb,
                      pool.fifo, to_string(pool.tile)));
      return;
    }
  }
}

void give_to_core(const CoreEndpoint& endpoint, const Pool& pool, Design& design) {
  const auto core = design.cores.find(endpoint.tile);
  if (core == design.cores.end()) return;
  if (pool.segments.size() != 1)
    refuse(endpoint.place, "a core's endpoint on a pool of several segments");
  const Pool::Segment& segment = pool.segments[0];
  const std::size_t empty = segment.empty.value_or(0), full = segment.full.value_or(0);
  FifoEnd& end = core->second.fifos[{endpoint.name, endpoint.fills}] = {
      .buffers = {},
      .acquires = endpoint.fills ? empty : full,
      .releases = endpoint.fills ? full : empty,
      .has_locks = segment.empty && segment.full,
      .repeats = pool.repeats,
      .sends_whole = endpoint.sends_whole};
  for (const Value& buffer : pool.buffers) end.buffers.push_back(buffer.number);
}

// Lets the sequence and the design's own chains name a channel by its FIFO or its endpoint.
void name_channel(const StreamEndpoint& stream, Design& design) {
  const bool is_shim = stream.port.tile.kind() == TileKind::shim;
  if (!is_shim && !stream.fifo.empty() && !stream.port.is_core)
    design.fifo_parts[stream.fifo].channels.push_back(stream.port);
  if (stream.port.is_core || (!is_shim && stream.name == stream.fifo)) return;
  design.shim_channels.try_emplace(stream.name, stream.port);
  if (stream.header) design.shim_packets.try_emplace(stream.name, *stream.header);
}

void resolve_endpoint(Chain& chain, const Pools& pools) {
  const auto stream = std::ranges::find(pools.streams, chain.endpoint, &StreamEndpoint::name);
  if (stream == pools.streams.end())
    reject(chain.place, fmt::format("no endpoint is called '{}'", chain.endpoint));
  const Port& port = stream->port;
  if (port.is_core || port.tile != chain.port.tile || port.direction != chain.port.direction)
    reject(chain.place, fmt::format("'{}' is {}", chain.endpoint, to_string(port)));
  chain.port = port;
  chain.endpoint = {};
}

}  // namespace

std::size_t Pools::users(std::size_t pool, std::size_t segment, bool fill) const {
  const auto has = [&](const PoolShare& share) {
    return share.pool == pool && std::ranges::count(share.segments, segment) != 0;
  };
  return std::ranges::count_if(
             cores,
             [&](const CoreEndpoint& core) { return core.fills == fill && has(core.share); }) +
         std::ranges::count_if(streams, [&](const StreamEndpoint& stream) {
           return (stream.port.direction == Direction::s2mm) == fill && stream.share &&
                  has(*stream.share);
         });
}

bool declares_fifo(const Op& op) {
  constexpr std::string_view names[] = {"aie.objectfifo",
                                        "aie.objectfifo.link",
                                        "aie.objectfifo.allocate",
                                        "aie.objectfifo.register_external_buffers",
                                        "aie.objectfifo.pool",
                                        "aie.objectfifo.core_endpoint",
                                        "aie.objectfifo.dma_endpoint",
                                        "aie.objectfifo.dangling_endpoint",
                                        "aie.objectfifo.flow",
                                        "aie.objectfifo_rearm_binding",
                                        "aie.route_endpoint",
                                        "aie.route"};
  return std::ranges::count(names, op.name) != 0;
}

void lower_object_fifos(Design& design) {
  constexpr std::int64_t most_declarations = 4096;  // npu2 has 1152 locks.
  if (std::ranges::count_if(design.op->region(), declares_fifo) > most_declarations) {
    exceed(design.op->place,
           fmt::format("a design may have {} FIFOs, links and endpoints", most_declarations));
  }
  const FifoDeclarations declarations = read_object_fifos(design);
  Pools pools = split_fifos(declarations, read_fifo_accesses(design), design);
  read_pools(pools, design);
  for (std::size_t index = 0; index < pools.pools.size(); ++index)
    verify_users(pools, index, design);
  allocate_pools(pools, design);
  assign_channels(pools, design);
  connect_pools(pools, design);
  design.fifos = list_fifos(pools);

  for (const Fifo& fifo : declarations.fifos) design.fifo_parts.try_emplace(fifo.name);
  for (const CoreEndpoint& core : pools.cores)
    give_to_core(core, pools.pools[core.share.pool], design);
  for (const StreamEndpoint& stream : pools.streams) name_channel(stream, design);
  for (Chain& chain : design.chains) {
    if (!chain.endpoint.empty()) resolve_endpoint(chain, pools);
  }
  for (const Pool& pool : pools.pools) {
    for (const Pool::Segment& segment : pool.segments) {
      if (pool.fifo.empty() || pool.tile.kind() == TileKind::shim || !segment.empty ||
          !segment.full)
        continue;
      auto& locks = design.fifo_parts[pool.fifo].locks;
      locks.insert(locks.end(), {*segment.empty, *segment.full});
    }
  }
  for (const Op& op : design.op->region()) {
    if (op.name == "aie.objectfifo_rearm_binding")
      design.fifo_parts[op.terms().first(Term::Kind::symbol).text] = read_rearm_binding(op, design);
  }
}

}  // namespace tilesim::design
