#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/aie/design/lower/fifos/pools.hpp"

namespace tilesim::design {
namespace {

// Whether a core, or the DMA of a memory tile, reaches that tile's memory.
bool reaches(TileId user, TileId owner) {
  if (user.kind() != TileKind::memory) return side_of(user, owner).has_value();
  return std::ranges::count(models::aie::seen_by_memory_tile(user), owner) != 0;
}

bool reaches_delegate(const Fifo& fifo) {
  return fifo.delegate && std::ranges::all_of(fifo.ends, [&](const Fifo::End& end) {
           return reaches(end.tile, *fifo.delegate);
         });
}

class Splitter {
 public:
  Splitter(const std::vector<Fifo>& fifos, std::span<const FifoAccess> accesses, Design& design)
      : fifos_(fifos), design_(design) {
    for (const FifoAccess& access : accesses) {
      if (access.produces)
        accesses_[{access.name, access.core, *access.produces}].push_back(&access);
    }
  }

  // Both sides of a link use one pool, that of the FIFO with the most elements before padding.
  void add_link(const Link& link) {
    const Fifo &input = fifos_[link.inputs[0]], &output = fifos_[link.outputs[0]];
    const bool joins = link.inputs.size() > 1;
    const bool is_larger =
        !output.is_padded && output.ends[0].type.count() > input.ends[0].type.count();
    const bool output_owns =
        joins || (link.outputs.size() == 1 && (is_larger || !output.initial.empty()));
    const Fifo& owner = output_owns ? output : input;
    const Fifo::End& home = output_owns ? output.ends[0] : *input.consumer_on(output.ends[0].tile);
    link_owners_.insert(&owner);

    const std::size_t index = add_pool(owner, home, home.tile, home.depth);
    Pool& pool = pools_.pools[index];
    pool.type = owner.ends[0].type;
    pool.repeats = output.repeats.value_or(1);
    pool.segments.clear();
    for (std::size_t part = 0; part < link.offsets.size(); ++part) {
      const bool is_last = part + 1 == link.offsets.size();
      pool.segments.push_back(
          {link.offsets[part],
           (is_last ? pool.type.count() : link.offsets[part + 1]) - link.offsets[part]});
      if (link.offsets[0] == 0 && pool.segments.back().size > 0) continue;
      exceed(link.place, fmt::format("the offsets must rise from 0, within the {} elements of '{}'",
                                     pool.type.count(), owner.name));
    }
    const auto share_out = [&](const std::vector<std::size_t>& side, bool produces) {
      for (std::size_t part = 0; part < side.size(); ++part) {
        const Fifo& fifo = fifos_[side[part]];
        PoolShare share{index, std::vector(side.size() > 1 ? 1 : link.offsets.size(), part)};
        std::iota(share.segments.begin(), share.segments.end(), part);
        linked_[produces ? fifo.ends.data() : fifo.consumer_on(home.tile)] = share;
      }
    };
    share_out(link.inputs, false);
    share_out(link.outputs, true);
  }

  void add_fifo(const Fifo& fifo) {
    const auto is_linked = [&](const Fifo::End& end) { return linked_.contains(&end); };
    const auto link_end = std::ranges::find_if(fifo.ends, is_linked);
    const bool has_link = link_end != fifo.ends.end();
    if (fifo.delegate && !reaches_delegate(fifo) && (!has_link || link_owners_.contains(&fifo))) {
      exceed(fifo.place, fmt::format("both ends of '{}' must reach the memory of tile {}",
                                     fifo.name, to_string(*fifo.delegate)));
    }
    for (const Fifo::End& end : fifo.ends) verify_accesses(fifo, end);

    const Fifo::End &producer = fifo.ends[0], &consumer = fifo.ends[1];
    const bool may_share =
        fifo.ends.size() == 2 && !fifo.needs_dma && producer.dimensions.empty() &&
        consumer.dimensions.empty() && (!has_link || reaches_delegate(fifo)) &&
        (reaches(consumer.tile, producer.tile) || reaches(producer.tile, consumer.tile));
    if (!may_share) {
      if (fifo.must_share) exceed(fifo.place, "the ends of this FIFO cannot share memory");
      add_flow(fifo);
      return;
    }
    const TileId tile = fifo.delegate.value_or(
        reaches(consumer.tile, producer.tile) ? producer.tile : consumer.tile);
    const PoolShare share = has_link ? linked_.at(&*link_end)
                                     : PoolShare{add_pool(fifo, producer, tile, producer.depth)};
    for (const Fifo::End& end : fifo.ends) add_core(fifo, end, share);
    pools_.shared.push_back({&fifo, share});
  }

  Pools finish() && { return std::move(pools_); }

 private:
  [[nodiscard]] std::span<const FifoAccess* const> accesses(const Fifo& fifo,
                                                            const Fifo::End& end) const {
    const auto found = accesses_.find({fifo.name, end.tile, fifo.produces(end)});
    return found == accesses_.end() ? std::span<const FifoAccess* const>() : found->second;
  }

  void verify_accesses(const Fifo& fifo, const Fifo::End& end) const {
    for (const FifoAccess* access : accesses(fifo, end)) {
      const auto fail = [&](const std::string& why) {
        exceed(access->op->place, fmt::format("this end of '{}' {}", fifo.name, why));
      };
      if (end.is_stream) fail("is the core's stream port, which has no objects");
      if (linked_.contains(&end)) fail("is linked, so a DMA moves its objects, and no core");
      if (!access->releases && !access->gives_view && access->count > end.depth)
        fail(fmt::format("has a depth of {}, not {}", end.depth, access->count));
    }
  }

  std::size_t add_pool(const Fifo& fifo, const Fifo::End& end, TileId tile, std::int64_t depth) {
    if (depth == 0) reject(fifo.place, "an object FIFO needs a depth of 1 or more");
    std::string name(fifo.name);
    if (!fifo.produces(end))
      name += fifo.ends.size() > 2 ? fmt::format("_{}_cons", &end - &fifo.ends[1]) : "_cons";
    Pool& pool = pools_.pools.emplace_back(
        Pool{fifo.place, name, fifo.name, tile, end.type, depth, {{0, end.type.count()}}});
    pool.has_locks = fifo.has_locks;
    if (fifo.produces(end)) {
      pool.repeats = fifo.repeats.value_or(1);
      pool.initial = fifo.initial;
    }
    return pools_.pools.size() - 1;
  }

  // One depth for all ends gives a core one more object than it ever holds.
  std::int64_t depth_of(const Fifo& fifo, const Fifo::End& end) {
    std::int64_t held = 0;
    for (const FifoAccess* access : accesses(fifo, end))
      held = std::max(held, access->releases ? 0 : access->count);
    if (fifo.has_depth_for_each || (fifo.produces(end) && !fifo.initial.empty()) || held == 0 ||
        (held == 1 && end.depth == 1))
      return end.depth;
    if (held + 1 < end.depth) {
      design_.notes.emplace_back(
          fifo.place, fmt::format("'{}' gets a depth of {} on core {}, not {}, as in mlir-aie; a "
                                  "depth for each end is kept",
                                  fifo.name, held + 1, to_string(end.tile), end.depth));
    }
    return held + 1;
  }

  void add_core(const Fifo& fifo, const Fifo::End& end, const PoolShare& share) {
    if (accesses(fifo, end).empty()) return;
    const bool fills = fifo.produces(end);
    pools_.cores.push_back({fifo.place, fifo.name, end.tile, fills, share,
                            fills && fifo.initial.empty() && end.dimensions.empty()});
  }

  std::optional<PoolShare> share_of(const Fifo& fifo, const Fifo::End& end) {
    if (linked_.contains(&end)) return linked_.at(&end);
    if (end.is_stream || (end.tile.kind() == TileKind::shim && end.host_buffers.empty()))
      return std::nullopt;
    PoolShare share{
        add_pool(fifo, end, end.tile,
                 end.host_buffers.empty() ? depth_of(fifo, end) : std::ssize(end.host_buffers))};
    pools_.pools.back().buffers = end.host_buffers;
    add_core(fifo, end, share);
    return share;
  }

  void add_flow(const Fifo& fifo) {
    PoolFlow flow{fifo.place, pools_.streams.size(), {}, fifo.sends_packets, fifo.packet_id, &fifo};
    for (const Fifo::End& end : fifo.ends) {
      const bool sends = fifo.produces(end);
      const Port port{end.tile, sends ? Direction::mm2s : Direction::s2mm, end.channel.value_or(0),
                      end.is_stream};
      StreamEndpoint stream{
          fifo.place,         fifo.name, fifo.name, port, end.channel || end.is_stream,
          share_of(fifo, end)};
      for (const std::size_t segment :
           stream.share ? stream.share->segments : std::vector<std::size_t>()) {
        verify_layout(stream.layouts.emplace_back(end.dimensions),
                      pools_.pools[stream.share->pool].segments[segment].size, fifo.place);
      }
      if (sends) stream.pad_word = fifo.pad_word;
      // A receiver gets each of an object's repeats as one of its own.
      if (fifo.iterations)
        stream.passes = *fifo.iterations * (sends ? 1 : fifo.repeats.value_or(1));
      if (!sends) flow.ends.push_back(pools_.streams.size());
      pools_.streams.push_back(std::move(stream));
    }
    pools_.flows.push_back(std::move(flow));
  }

  const std::vector<Fifo>& fifos_;
  Design& design_;
  std::map<std::tuple<std::string_view, TileId, bool>, std::vector<const FifoAccess*>> accesses_;
  std::map<const Fifo::End*, PoolShare> linked_;
  std::set<const Fifo*> link_owners_;
  Pools pools_;
};

}  // namespace

Pools split_fifos(const FifoDeclarations& declarations, std::span<const FifoAccess> accesses,
                  Design& design) {
  Splitter splitter(declarations.fifos, accesses, design);
  for (const Link& link : declarations.links) splitter.add_link(link);
  for (const Fifo& fifo : declarations.fifos) splitter.add_fifo(fifo);
  return std::move(splitter).finish();
}

}  // namespace tilesim::design
