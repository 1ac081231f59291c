#include "sim/aie/design/shipped/recover_fifos.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tilesim::design {
namespace {

using End = LoweredFifo::End;

const Chain* ring_at(const Port& port, const Design& design) {
  const auto is_locked = [](const Transfer& each) {
    return each.acquire && each.acquire->value < 0 && each.release;
  };
  const auto found = std::ranges::find_if(design.chains, [&](const Chain& chain) {
    return chain.port == port && chain.transfers.back().next == 0 &&
           std::ranges::all_of(chain.transfers, is_locked);
  });
  return found == design.chains.end() ? nullptr : &*found;
}

LoweredFifo::LockPair locks_of(const Transfer& transfer, const Port& port) {
  const std::size_t taken = transfer.acquire->lock, given = transfer.release->lock;
  return port.direction == Direction::s2mm ? LoweredFifo::LockPair{taken, given}
                                           : LoweredFifo::LockPair{given, taken};
}

// Rings that are linked share locks, and the one that sees each object whole has them all.
void name_pool(End& end, const Design& design) {
  std::size_t first = end.locks.front().empty;
  for (const Chain& chain : design.chains) {
    if (ring_at(chain.port, design) != &chain) continue;
    for (const Transfer& transfer : chain.transfers) {
      if (std::ranges::count(end.locks, locks_of(transfer, chain.port)) == 0) continue;
      first = std::min(first, locks_of(chain.transfers.front(), chain.port).empty);
      end.repeats = std::max<unsigned>(end.repeats, -transfer.acquire->value);
    }
  }
  end.pool = "ring " + std::to_string(first);
}

// Each part of an object has a descriptor, and a pair of locks of its own.
End end_at(const Port& port, const Design& design) {
  End end{.tile = port.tile, .depth_asked = 0, .object_bytes = 0, .port = port};
  const Chain* ring = ring_at(port, design);
  if (ring == nullptr) return end;
  for (const Transfer& transfer : ring->transfers) {
    if (std::ranges::count(end.locks, locks_of(transfer, port)) != 0) continue;
    end.locks.push_back(locks_of(transfer, port));
    end.object_bytes += 4 * transfer.length;
  }
  end.depth = end.depth_asked = ring->transfers.size() / end.locks.size();
  name_pool(end, design);
  return end;
}

// A core sees the other side of its tile's ring.
void join_core(const LoweredFifo& fifo, const End& end, Design& design) {
  const auto core = design.cores.find(end.tile);
  if (core == design.cores.end() || end.locks.size() != 1) return;
  const bool produces = &end == fifo.ends.data();
  const auto [empty, full] = end.locks.front();
  FifoEnd seen{.buffers = {},
               .acquires = produces ? empty : full,
               .releases = produces ? full : empty,
               .repeats = end.repeats};
  seen.sends_whole = produces;
  for (const Transfer& transfer : ring_at(*end.port, design)->transfers) {
    seen.buffers.push_back(transfer.buffer.number);
    seen.sends_whole &= 4 * transfer.length == design.buffers[transfer.buffer.number].type.bytes();
  }
  // Any other ring starts with objects in it, or has one buffer for several of them.
  const bool starts_empty = design.locks[full].initial == 0 &&
                            std::cmp_equal(design.locks[empty].initial, end.depth * end.repeats);
  if (!starts_empty || std::set(seen.buffers.begin(), seen.buffers.end()).size() != end.depth)
    return;
  core->second.fifos.try_emplace({fifo.name, produces}, std::move(seen));
}

}  // namespace

void recover_fifos(models::aie::StreamSwitches& switches, Design& design) {
  for (const TileId tile : design.topology.tiles) {
    for (unsigned channel = 0; channel < tile.traits().channels; ++channel) {
      const Port source{tile, Direction::mm2s, channel};
      std::set<Port> receivers;
      for (const models::aie::Path& path : switches.paths_from(source)) {
        for (const models::aie::Path::End& end : path.ends) {
          if (end.port.is_dma()) receivers.insert(end.port);
        }
      }
      std::vector<End> ends{end_at(source, design)};
      for (const Port& receiver : receivers) ends.push_back(end_at(receiver, design));
      const auto ring = std::ranges::find_if(ends, [](const End& end) { return end.depth != 0; });
      if (receivers.empty() || ring == ends.end()) continue;
      for (End& end : ends)
        end.object_bytes = end.depth == 0 ? ring->object_bytes : end.object_bytes;
      const Place place = ring_at(*ring->port, design)->place;
      design.fifos.push_back(
          {fmt::format("MM2S {} of {}", channel, to_string(tile)), place, std::move(ends)});
    }
  }
  for (const LoweredFifo& fifo : design.fifos) {
    for (const End& end : fifo.ends) join_core(fifo, end, design);
  }
}

}  // namespace tilesim::design
