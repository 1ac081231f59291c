#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/aie/design/lower/fifos/pools.hpp"

// Buffers, locks and channels are handed out in mlir-aie's order, so each gets the same place.
namespace tilesim::design {
namespace {

constexpr unsigned channels_that_reach_neighbours = 4;

using BytesUsed = std::map<TileId, std::int64_t>;

// Indices in the order of the text, within that of `rank`.
template <typename Item, typename Rank>
std::vector<std::size_t> ranked(const std::vector<Item>& items, Rank rank) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) {
    const Item& item = items[index];
    return std::tuple(rank(item), item.place.line, item.place.column);
  });
  return order;
}

// An object that its memory tile has no room for goes to the emptier neighbour.
TileId tile_for(const Pool& pool, BytesUsed& used, const models::aie::Device& device) {
  if (pool.tile.kind() != TileKind::memory) return pool.tile;
  auto [west, home, east] = models::aie::seen_by_memory_tile(pool.tile);
  if (used[east] < used[west]) std::swap(west, east);
  for (const TileId tile : {home, west, east}) {
    if (device.has(tile) && used[tile] + pool.type.bytes() <= tile.traits().memory_bytes)
      return tile;
  }
  return home;
}

void add_buffers(Pool& pool, BytesUsed& used, Design& design) {
  if (!pool.buffers.empty() || pool.tile.kind() == TileKind::shim) return;
  for (int index = 0; index < pool.depth; ++index) {
    const TileId tile = tile_for(pool, used, design.topology.device);
    used[tile] += pool.type.bytes();
    design.topology.tiles.insert(tile);
    pool.buffers.push_back({Value::Kind::buffer, std::ssize(design.buffers)});
    design.buffers.push_back(
        {fmt::format("{}_buff_{}", pool.name, index), pool.place, tile, pool.type});
    if (!pool.initial.empty()) design.buffers.back().initial = pool.initial[index];
  }
}

// Constants are sent again and again with nothing to refill them, so they get no locks.
bool holds_constants(const Pools& pools, std::size_t pool) {
  return !pools.pools[pool].initial.empty() && pools.users(pool, 0, true) == 0 &&
         std::ranges::any_of(pools.streams, [&](const StreamEndpoint& stream) {
           return stream.share && stream.share->pool == pool && stream.passes > 1U;
         });
}

void add_locks(Pool& pool, Design& design) {
  const auto count = static_cast<int>(pool.depth * pool.repeats);
  if (count > models::aie::max_lock_value)
    exceed(pool.place, fmt::format("a lock cannot count {} objects and repeats", count));
  for (std::size_t index = 0; index < pool.segments.size(); ++index) {
    const auto add_lock = [&](std::string_view role, bool has_all) {
      design.locks.push_back({fmt::format("{}_{}_lock_{}", pool.name, role, index), pool.place,
                              pool.tile, has_all ? count : 0});
      return design.locks.size() - 1;
    };
    Pool::Segment& segment = pool.segments[index];
    if (segment.empty && segment.full) continue;
    segment.empty = add_lock("prod", pool.initial.empty());
    segment.full = add_lock("cons", !pool.initial.empty());
  }
}

std::set<Port> channels_in_use(const Design& design) {
  std::set<Port> ports;
  for (const Chain& chain : design.chains) {
    if (chain.is_started && chain.endpoint.empty()) ports.insert(chain.port);
  }
  for (const auto& [name, port] : design.shim_channels) ports.insert(port);
  return ports;
}

// The lowest that is free. One that a flow names comes last, since only packets can share it.
unsigned free_channel(const StreamEndpoint& stream, unsigned count, const std::set<Port>& taken,
                      const std::set<Port>& in_flows) {
  for (const bool may_share : {false, true}) {
    for (Port port = stream.port; port.channel < count; ++port.channel) {
      if (!taken.contains(port) && (may_share || !in_flows.contains(port))) return port.channel;
    }
  }
  exceed(stream.place,
         fmt::format("tile {} has {} {} DMA channels{}, and none is left for '{}'",
                     to_string(stream.port.tile), count,
                     stream.port.direction == Direction::mm2s ? "output" : "input",
                     count < stream.port.tile.traits().channels ? " that reach a neighbour" : "",
                     stream.name));
}

}  // namespace

void allocate_pools(Pools& pools, Design& design) {
  BytesUsed used;
  for (const TileBuffer& buffer : design.buffers) used[buffer.tile] += buffer.type.bytes();
  const auto largest_first = [](const Pool& pool) {
    return pool.tile.kind() == TileKind::memory ? -pool.type.bytes() : 0;
  };
  for (const std::size_t index : ranked(pools.pools, largest_first)) {
    Pool& pool = pools.pools[index];
    add_buffers(pool, used, design);
    if (pool.has_locks && !holds_constants(pools, index)) add_locks(pool, design);
  }
}

void assign_channels(Pools& pools, Design& design) {
  const auto reaches_neighbour = [&](const StreamEndpoint& stream) {
    return stream.share &&
           std::ranges::any_of(pools.pools[stream.share->pool].buffers, [&](const Value& buffer) {
             return buffer.kind == Value::Kind::buffer &&
                    design.buffers[buffer.number].tile != stream.port.tile;
           });
  };
  const auto most_bound_first = [&](const StreamEndpoint& stream) {
    return std::pair(!stream.is_pinned, !reaches_neighbour(stream));
  };
  std::set<Port> taken = channels_in_use(design), in_flows;
  for (const auto& route : design.topology.routes) in_flows.insert({route.from, route.to});
  for (const std::size_t index : ranked(pools.streams, most_bound_first)) {
    StreamEndpoint& stream = pools.streams[index];
    Port& port = stream.port;
    const unsigned count = port.tile.traits().channels;
    if (!stream.is_pinned) {
      port.channel = free_channel(
          stream,
          reaches_neighbour(stream) ? std::min(count, channels_that_reach_neighbours) : count,
          taken, in_flows);
    }
    // An endpoint with no pool may be pinned to a channel that the text programs itself.
    const bool only_names = !stream.share && stream.name != stream.fifo;
    if (port.channel >= count || !(taken.insert(port).second || only_names))
      exceed(stream.place, fmt::format("{} is not free for '{}'", to_string(port), stream.name));
    design.channel_names[port] = stream.name;
  }
}

}  // namespace tilesim::design
