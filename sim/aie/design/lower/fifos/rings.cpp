#include <fmt/format.h>

#include <algorithm>

#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/fifos/pools.hpp"
#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

// With padding, a descriptor's length is what goes on the stream.
std::int64_t length_of(const Pool::Segment& segment, std::span<const Dimension> layout) {
  std::int64_t length = 1;
  bool is_padded = false;
  for (const Dimension& each : layout) {
    is_padded |= each.pad_before + each.pad_after != 0;
    length =
        std::min<std::int64_t>(length * (each.pad_before + each.size + each.pad_after), INT32_MAX);
  }
  return is_padded ? length : segment.size;
}

// A receiver takes all of an object's repeats at once, and a sender has a descriptor for each.
Chain ring_for(const StreamEndpoint& stream, const Pool& pool) {
  const auto& segments = stream.share->segments;
  const bool sends = stream.port.direction == Direction::mm2s;
  const bool is_one_loop = pool.buffers.size() * segments.size() == 1 && !stream.passes;
  const unsigned copies = sends && !is_one_loop ? pool.repeats : 1;
  const int count = sends ? 1 : static_cast<int>(pool.repeats);
  if (const std::size_t needed = pool.buffers.size() * segments.size() * copies;
      needed > stream.port.tile.traits().descriptors) {
    exceed(stream.place,
           fmt::format("'{}' needs {} descriptors on tile {}, which has {}", stream.name, needed,
                       to_string(stream.port.tile), stream.port.tile.traits().descriptors));
  }
  Chain chain{stream.place, stream.port};
  for (const Value& buffer : pool.buffers) {
    for (std::size_t part = 0; part < segments.size(); ++part) {
      const Pool::Segment& segment = pool.segments[segments[part]];
      Transfer transfer{stream.place, buffer, pool.type.element->bytes(), segment.offset};
      if (!stream.layouts.empty()) transfer.dimensions = stream.layouts[part];
      transfer.length = length_of(segment, transfer.dimensions);
      transfer.packet = stream.header;
      if (segment.empty && segment.full) {
        transfer.acquire = {sends ? *segment.full : *segment.empty, -count};
        transfer.release = {sends ? *segment.empty : *segment.full, count};
      }
      for (unsigned copy = 0; copy < copies; ++copy) {
        transfer.next = chain.transfers.size() + 1;
        chain.transfers.push_back(transfer);
      }
    }
  }
  chain.transfers.back().next = stream.passes ? std::nullopt : std::optional<std::size_t>(0);
  chain.repeats = stream.passes.value_or(1) - 1;
  if (chain.repeats > models::aie::Task::max_repeats)
    exceed(stream.place, "'iter_count' times 'repeat_count' may be 256 at most");
  return chain;
}

// The lowest that no other flow has.
unsigned free_packet_id(const PoolFlow& flow, const Pools& pools, const Design& design) {
  for (unsigned id = 0; id <= models::aie::packet_id_mask; ++id) {
    if (std::ranges::count(pools.flows, id, &PoolFlow::packet_id) == 0 &&
        std::ranges::count(design.topology.routes, id, &models::aie::Route::packet_id) == 0)
      return id;
  }
  exceed(flow.place, "all 32 packet ids are taken");
}

}  // namespace

void connect_pools(Pools& pools, Design& design) {
  for (PoolFlow& flow : pools.flows) {
    StreamEndpoint& source = pools.streams[flow.source];
    if (flow.sends_packets && !flow.packet_id) flow.packet_id = free_packet_id(flow, pools, design);
    if (flow.packet_id) source.header = {*flow.packet_id, 0};
    for (const std::size_t end : flow.ends) {
      const Port& to = pools.streams[end].port;
      add_route({source.port, to, flow.packet_id, to.is_core}, flow.place, design);
    }
  }
  for (const StreamEndpoint& stream : pools.streams) {
    set_pad_word(stream.port, stream.pad_word, stream.place, design);
    if (stream.share && !pools.pools[stream.share->pool].buffers.empty())
      design.chains.push_back(ring_for(stream, pools.pools[stream.share->pool]));
  }
}

}  // namespace tilesim::design
