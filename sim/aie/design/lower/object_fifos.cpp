#include <fmt/format.h>

#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

// A ring of buffers. A link that splits or joins has a pair of locks for each part of them.
struct Pool {
  struct Part {
    std::int64_t offset, length;
    std::size_t empty = 0, full = 0;
  };

  std::vector<Part> parts;
  unsigned repeats = 1;  // Each object is filled once, and sent this often.
  bool has_locks = true;
  std::vector<std::size_t> buffers = {};
};

// An end of a FIFO that is reached through a stream.
struct Endpoint {
  const Fifo* fifo;
  const Fifo::End* end;
  std::optional<Pool> pool;  // With just the parts that this end moves.
  Port port;

  [[nodiscard]] bool produces() const { return end == fifo->ends.data(); }
};

std::int64_t largest_acquire(std::span<const Op> ops, std::string_view fifo) {
  std::int64_t largest = 0;
  for (const Op& op : ops) {
    if (op.name == "aie.objectfifo.acquire" && op.terms().first(Kind::symbol).text == fifo) {
      largest =
          std::max(largest, op.terms().inside("(")[2].integer(0, models::aie::max_lock_value));
    }
    for (const Term* region : op.terms().all(Kind::region))
      largest = std::max(largest, largest_acquire(region->ops, fifo));
  }
  return largest;
}

std::int64_t padded_length(std::span<const Dimension> dimensions) {
  std::int64_t length = 1;
  for (const Dimension& each : dimensions)
    length =
        std::min<std::int64_t>(length * (each.pad_before + each.size + each.pad_after), INT32_MAX);
  return length;
}

class Lowering {
 public:
  Lowering(const FifoDeclarations& declarations, Design& design)
      : fifos_(declarations.fifos), design_(design) {
    for (const Link& link : declarations.links) make_link(link);
  }

  void run() {
    for (const Fifo& fifo : fifos_) {
      if (share_memory(fifo)) continue;
      if (fifo.must_share) exceed(fifo.place, "the ends of this FIFO cannot share memory");
      add_endpoints(fifo);
    }
    spill_buffers();
    assign_channels();
    for (auto first = endpoints_.begin(); first != endpoints_.end();) {
      const std::span ends(first, first->fifo->ends.size());
      connect(ends);
      first += std::ssize(ends);
    }
  }

 private:
  void make_link(const Link& link) {
    const Fifo& input = fifos_[link.inputs[0]];
    const Fifo& output = fifos_[link.outputs[0]];
    const TileId tile = output.ends[0].tile;
    if (tile.kind() == TileKind::shim) exceed(link.place, "a shim tile has no memory for a link");
    const auto end_of = [&](const Fifo& fifo, bool is_output) {
      const auto ends = is_output ? std::span(fifo.ends).first(1) : std::span(fifo.ends).subspan(1);
      const auto end = std::ranges::find(ends, tile, &Fifo::End::tile);
      if (end == ends.end() || linked_.contains(&*end) || end->is_stream)
        reject(link.place,
               fmt::format("'{}' has no free end on tile {}", fifo.name, to_string(tile)));
      if (fifo.delegate) refuse(link.place, "linking a FIFO that has an 'aie.objectfifo.allocate'");
      if (is_output && fifo.repeats != output.repeats)
        reject(link.place, "the outputs of a link need the same 'repeat_count'");
      return &*end;
    };

    // As in mlir-aie, the buffers are those of the FIFO with the most elements before padding.
    const bool joins = link.inputs.size() > 1;
    const bool is_larger =
        !output.is_padded && output.ends[0].type.count() > input.ends[0].type.count();
    const bool output_owns =
        joins || (link.outputs.size() == 1 && (is_larger || !output.initial.empty()));
    const Fifo& owner = output_owns ? output : input;
    const auto& many = joins ? link.inputs : link.outputs;
    const MemRef& type = owner.ends[0].type;
    Pool pool{{}, output.repeats.value_or(1), owner.has_locks};
    for (std::size_t part = 0; part < many.size(); ++part) {
      const std::int64_t offset = link.offsets[part];
      const std::int64_t next = part + 1 < many.size() ? link.offsets[part + 1] : type.count();
      pool.parts.push_back(
          {offset, next > offset ? next - offset : fifos_[many[part]].ends[0].type.count()});
    }
    allocate(pool, owner, output_owns, {tile, type, {}, end_of(owner, output_owns)->depth});
    linked_[end_of(joins ? output : input, joins)] = pool;
    for (std::size_t part = 0; part < many.size(); ++part) {
      Pool& share = linked_[end_of(fifos_[many[part]], !joins)] = pool;
      share.parts = {pool.parts[part]};
    }
  }

  // Gives a pool its buffers and locks, with the tile, type and depth of `like`.
  void allocate(Pool& pool, const Fifo& fifo, bool produces, const Fifo::End& like) {
    if (like.depth == 0) reject(fifo.place, "an object FIFO needs a depth of 1 or more");
    const std::string name = fmt::format("{}{}", fifo.name, produces ? "" : "_cons");
    const bool starts_full = produces && !fifo.initial.empty();
    for (int index = 0; index < like.depth; ++index) {
      pool.buffers.push_back(design_.buffers.size());
      design_.buffers.push_back(
          {fmt::format("{}_buff_{}", name, index), fifo.place, like.tile, like.type});
      if (starts_full) design_.buffers.back().initial = fifo.initial[index];
    }
    if (!pool.has_locks) return;
    const auto count = static_cast<int>(like.depth * pool.repeats);
    if (count > models::aie::max_lock_value)
      exceed(fifo.place, fmt::format("a lock cannot count {} objects and repeats", count));
    for (std::size_t part = 0; part < pool.parts.size(); ++part) {
      const auto add_lock = [&](std::string_view role, int initial) {
        design_.locks.push_back(
            {fmt::format("{}_{}_lock_{}", name, role, part), fifo.place, like.tile, initial});
        return design_.locks.size() - 1;
      };
      pool.parts[part].empty = add_lock("prod", starts_full ? 0 : count);
      pool.parts[part].full = add_lock("cons", starts_full ? count : 0);
    }
  }

  void give_to_core(const Fifo& fifo, TileId tile, bool produces, const Pool& pool) {
    const auto core = design_.cores.find(tile);
    if (core == design_.cores.end()) return;
    const Pool::Part& part = pool.parts[0];
    core->second.fifos[{fifo.name, produces}] = {
        pool.buffers,
        produces ? part.empty : part.full,
        produces ? part.full : part.empty,
        pool.has_locks,
        pool.repeats,
        produces && fifo.initial.empty() && fifo.ends[0].dimensions.empty()};
  }

  // Neighbouring cores need no DMA.
  bool share_memory(const Fifo& fifo) {
    const auto is_plain = [&](const Fifo::End& end) {
      return end.dimensions.empty() && !linked_.contains(&end);
    };
    if (fifo.ends.size() != 2 || fifo.needs_dma || !std::ranges::all_of(fifo.ends, is_plain))
      return false;
    const TileId producer = fifo.ends[0].tile;
    const TileId consumer = fifo.ends[1].tile;
    if (!side_of(consumer, producer) && !side_of(producer, consumer)) return false;
    Fifo::End home = fifo.ends[0];
    home.tile = fifo.delegate.value_or(side_of(consumer, producer) ? producer : consumer);
    Pool pool{{{0, home.type.count()}}, 1, fifo.has_locks};
    allocate(pool, fifo, true, home);
    give_to_core(fifo, producer, true, pool);
    give_to_core(fifo, consumer, false, pool);
    return true;
  }

  Pool own_pool(const Fifo& fifo, Fifo::End end, bool produces) {
    const auto core = design_.cores.find(end.tile);
    const std::int64_t held =
        core == design_.cores.end() ? 0 : largest_acquire(core->second.op->region(), fifo.name);
    const bool starts_full = produces && !fifo.initial.empty();
    // As in mlir-aie, one depth for all ends gives a core one more object than it ever holds.
    if (!fifo.has_depth_for_each && !starts_full && held != 0 && (held != 1 || end.depth != 1)) {
      if (held + 1 < end.depth) {
        design_.notes.emplace_back(
            fifo.place, fmt::format("'{}' gets a depth of {} on core {}, not {}, as in mlir-aie; a "
                                    "depth for each end is kept",
                                    fifo.name, held + 1, to_string(end.tile), end.depth));
      }
      end.depth = held + 1;
    }
    // Constants are sent again and again with nothing to refill them, so they get no locks.
    const bool is_constant = starts_full && held == 0 && fifo.iterations > 1U;
    Pool pool{{{0, end.type.count()}},
              produces ? fifo.repeats.value_or(1) : 1,
              fifo.has_locks && !is_constant};
    allocate(pool, fifo, produces, end);
    give_to_core(fifo, end.tile, produces, pool);
    return pool;
  }

  void add_endpoints(const Fifo& fifo) {
    for (const Fifo::End& end : fifo.ends) {
      const bool produces = &end == fifo.ends.data();
      Endpoint endpoint{&fifo,
                        &end,
                        {},
                        {end.tile, produces ? Direction::mm2s : Direction::s2mm, 0, end.is_stream}};
      if (end.tile.kind() == TileKind::shim) {
        if (!end.dimensions.empty())
          refuse(fifo.place, "a layout at a shim tile's end of an object FIFO");
      } else if (!end.is_stream) {
        endpoint.pool = linked_.contains(&end) ? linked_.at(&end) : own_pool(fifo, end, produces);
      }
      endpoints_.push_back(std::move(endpoint));
    }
  }

  // Largest first, an object that its memory tile has no room for goes to the emptier neighbour.
  void spill_buffers() {
    std::map<TileId, std::int64_t> used;
    std::vector<TileBuffer*> objects;
    for (std::size_t index = 0; index < design_.buffers.size(); ++index) {
      TileBuffer& buffer = design_.buffers[index];
      if (index < design_.declared_buffers) {
        used[buffer.tile] += buffer.type.bytes();
      } else if (buffer.tile.kind() == TileKind::memory) {
        objects.push_back(&buffer);
      }
    }
    std::ranges::stable_sort(objects, std::greater(),
                             [](const TileBuffer* object) { return object->type.bytes(); });
    for (TileBuffer* object : objects) {
      auto [west, home, east] = models::aie::seen_by_memory_tile(object->tile);
      if (used[east] < used[west]) std::swap(west, east);
      for (const TileId tile : {home, west, east}) {
        if (!design_.topology.device.has(tile) ||
            used[tile] + object->type.bytes() > tile.traits().memory_bytes)
          continue;
        object->tile = tile;
        design_.topology.tiles.insert(tile);
        break;
      }
      used[object->tile] += object->type.bytes();
    }
  }

  // Pinned channels come first, and then the low ones, which alone reach a neighbour's memory.
  void assign_channels() {
    std::set<Port> taken = ports_in_use(design_);
    std::vector<Endpoint*> waiting;
    waiting.reserve(endpoints_.size());
    for (Endpoint& endpoint : endpoints_) waiting.push_back(&endpoint);
    std::ranges::stable_sort(waiting, std::greater(), [&](const Endpoint* endpoint) {
      const auto is_away = [&](std::size_t buffer) {
        return design_.buffers[buffer].tile != endpoint->port.tile;
      };
      return std::pair(endpoint->end->channel.has_value(),
                       endpoint->pool && std::ranges::any_of(endpoint->pool->buffers, is_away));
    });
    for (Endpoint* endpoint : waiting) take_channel(*endpoint, taken);
  }

  void take_channel(Endpoint& endpoint, std::set<Port>& taken) {
    Port& port = endpoint.port;
    const Fifo& fifo = *endpoint.fifo;
    const unsigned count = port.tile.traits().channels;
    const bool is_pinned = endpoint.end->channel || port.is_core;
    port.channel = endpoint.end->channel.value_or(0);
    while (!is_pinned && taken.contains(port)) ++port.channel;
    if (port.channel < count && taken.insert(port).second) {
      design_.channel_names[port] = fifo.name;
    } else if (is_pinned) {
      exceed(fifo.place, fmt::format("{} is not free for '{}'", to_string(port), fifo.name));
    } else {
      exceed(fifo.place, fmt::format("tile {} has {} {} DMA channels, and none is left for '{}'",
                                     to_string(port.tile), count,
                                     endpoint.produces() ? "output" : "input", fifo.name));
    }
  }

  [[nodiscard]] std::optional<Packet> packet_of(const Fifo& fifo) const {
    if (!fifo.sends_packets) return std::nullopt;
    if (fifo.packet_id) return Packet{*fifo.packet_id, 0};
    for (unsigned id = 0; id <= 31; ++id) {
      if (std::ranges::count(fifos_, id, &Fifo::packet_id) == 0 &&
          std::ranges::count(design_.topology.routes, id, &models::aie::Route::packet_id) == 0)
        return Packet{id, 0};
    }
    exceed(fifo.place, "all 32 packet ids are taken");
  }

  void connect(std::span<const Endpoint> ends) {
    const Fifo& fifo = *ends[0].fifo;
    const auto packet = packet_of(fifo);
    set_pad_word(ends[0].port, fifo.pad_word, fifo.place, design_);
    for (const Endpoint& endpoint : ends) {
      const Port& port = endpoint.port;
      const auto header = endpoint.produces() ? packet : std::nullopt;
      if (!endpoint.produces()) {
        design_.topology.routes.push_back(
            {ends[0].port, port, packet ? std::optional(packet->id) : std::nullopt, port.is_core});
      }
      if (endpoint.pool) add_ring(endpoint, *endpoint.pool, header);
      if (port.tile.kind() != TileKind::shim) continue;
      design_.shim_channels.try_emplace(fifo.name, port);
      if (header) design_.shim_packets[fifo.name] = *header;
    }
  }

  // A receiver takes all of an object's repeats at once, and a sender has a descriptor for each.
  void add_ring(const Endpoint& endpoint, const Pool& pool, std::optional<Packet> header) {
    const Fifo& fifo = *endpoint.fifo;
    const bool sends = endpoint.produces();
    const bool is_one_loop = pool.buffers.size() * pool.parts.size() == 1 && !fifo.iterations;
    const unsigned copies = sends && !is_one_loop ? pool.repeats : 1;
    const int count = sends ? 1 : static_cast<int>(pool.repeats);
    const auto& dimensions = endpoint.end->dimensions;
    Chain chain{fifo.place, endpoint.port};
    for (const std::size_t buffer : pool.buffers) {
      for (const Pool::Part& part : pool.parts) {
        Transfer transfer{
            .place = fifo.place,
            .buffer = {Value::Kind::buffer, static_cast<std::int64_t>(buffer)},
            .element_bytes = design_.buffers[buffer].type.element->bytes(),
            .offset = part.offset,
            .length = sends && fifo.is_padded ? padded_length(dimensions) : part.length,
            .dimensions = dimensions,
            .packet = header};
        if (pool.has_locks) {
          transfer.acquire = {sends ? part.full : part.empty, -count};
          transfer.release = {sends ? part.empty : part.full, count};
        }
        for (unsigned copy = 0; copy < copies; ++copy) {
          transfer.next = chain.transfers.size() + 1;
          chain.transfers.push_back(transfer);
        }
      }
    }
    chain.transfers.back().next = 0;
    if (fifo.iterations) {
      chain.transfers.back().next.reset();
      chain.repeats = *fifo.iterations * (sends ? 1 : fifo.repeats.value_or(1)) - 1;
      if (chain.repeats > models::aie::Task::max_repeats)
        exceed(fifo.place, "'iter_count' times 'repeat_count' may be 256 at most");
    }
    design_.chains.push_back(std::move(chain));
  }

  const std::vector<Fifo>& fifos_;
  Design& design_;
  std::map<const Fifo::End*, Pool> linked_;
  std::vector<Endpoint> endpoints_;  // Those of a FIFO follow one another, the producer's first.
};

}  // namespace

void lower_object_fifos(const FifoDeclarations& declarations, Design& design) {
  Lowering(declarations, design).run();
}

}  // namespace tilesim::design
