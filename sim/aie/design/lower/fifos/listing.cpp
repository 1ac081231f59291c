#include <algorithm>

#include "sim/aie/design/lower/fifos/pools.hpp"

namespace tilesim::design {
namespace {

using End = LoweredFifo::End;

// `declared` is null where the text states the pool, and so asks for just the depth that it gets.
End end_of(TileId tile, const Fifo::End* declared, const std::optional<PoolShare>& share,
           const Pools& pools) {
  End end{tile, 0, 0};
  if (share) {
    const Pool& pool = pools.pools[share->pool];
    end.pool = pool.name;
    end.depth_asked = end.depth = pool.depth;
    end.repeats = pool.repeats;
    for (const std::size_t index : share->segments) {
      const auto& [offset, size, empty, full] = pool.segments[index];
      end.object_bytes += size * pool.type.element->bytes();
      if (empty && full) end.locks.push_back({*empty, *full});
    }
  }
  if (declared != nullptr) {
    end.depth_asked = declared->depth;
    if (!share) end.object_bytes = declared->type.bytes();
  }
  return end;
}

LoweredFifo of_flow(const PoolFlow& flow, const Pools& pools) {
  const StreamEndpoint& source = pools.streams[flow.source];
  LoweredFifo fifo{std::string(source.fifo.empty() ? source.name : source.fifo), flow.place, {}};
  const auto add = [&](const StreamEndpoint& stream) {
    const Fifo::End* declared = flow.fifo == nullptr ? nullptr : &flow.fifo->ends[fifo.ends.size()];
    fifo.ends.push_back(end_of(stream.port.tile, declared, stream.share, pools));
    fifo.ends.back().port = stream.port;
  };
  add(source);
  for (const std::size_t end : flow.ends) add(pools.streams[end]);
  return fifo;
}

// Of a stated pool that one core fills and another drains.
void add_between_cores(const CoreEndpoint& producer, const Pools& pools,
                       std::vector<LoweredFifo>& fifos) {
  const Pool& pool = pools.pools[producer.share.pool];
  if (!producer.fills || !pool.is_stated) return;
  for (const CoreEndpoint& consumer : pools.cores) {
    if (consumer.fills || consumer.share.pool != producer.share.pool) continue;
    fifos.push_back({pool.fifo.empty() ? pool.name : std::string(pool.fifo),
                     pool.place,
                     {end_of(producer.tile, nullptr, producer.share, pools),
                      end_of(consumer.tile, nullptr, consumer.share, pools)}});
  }
}

}  // namespace

std::vector<LoweredFifo> list_fifos(const Pools& pools) {
  std::vector<LoweredFifo> fifos;
  for (const PoolFlow& flow : pools.flows) {
    LoweredFifo fifo = of_flow(flow, pools);
    // A flow between bare channels is no FIFO.
    const auto has_objects = [](const End& end) { return end.depth != 0; };
    if (flow.fifo != nullptr || std::ranges::any_of(fifo.ends, has_objects))
      fifos.push_back(std::move(fifo));
  }
  for (const auto& [declared, share] : pools.shared) {
    fifos.push_back({std::string(declared->name), declared->place, {}});
    for (const Fifo::End& end : declared->ends)
      fifos.back().ends.push_back(end_of(end.tile, &end, share, pools));
  }
  for (const CoreEndpoint& core : pools.cores) add_between_cores(core, pools, fifos);
  std::ranges::stable_sort(fifos, {}, [](const LoweredFifo& fifo) {
    return std::pair(fifo.place.line, fifo.place.column);
  });
  return fifos;
}

}  // namespace tilesim::design
