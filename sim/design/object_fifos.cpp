#include <fmt/format.h>

#include <deque>

#include "sim/design/chains.hpp"
#include "sim/design/readers.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

// A ring of buffers. A link that splits or joins has a pair of locks for each part of them.
struct Pool {
  struct Part {
    std::int64_t offset, length;
    std::size_t empty, full;
  };

  std::vector<std::size_t> buffers;
  std::vector<Part> parts;
};

struct End {
  TileId tile;
  std::vector<Dimension> dimensions;
  std::int64_t depth = 0;
  std::optional<Pool> pool = {};  // Of a link, with just the parts that this end moves.
};

struct Fifo {
  const Op* op;
  std::string_view name;
  MemRef type;
  std::vector<End> ends = {};  // The producer's first.
  bool has_depth_for_each = false;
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

class Lowering {
 public:
  explicit Lowering(Design& design) : design_(design) {
    for (const auto& route : design.topology.routes) taken_.insert({route.from, route.to});
    for (const Chain& chain : design.chains) taken_.insert(chain.port);
    for (const auto& [name, port] : design.shim_channels) taken_.insert(port);
  }

  void run() {
    for (const Op& op : design_.op->region()) {
      if (op.name == "aie.objectfifo") read_fifo(op);
    }
    for (const Op& op : design_.op->region()) {
      if (op.name == "aie.objectfifo.link") read_link(op);
    }
    for (const Fifo& fifo : fifos_) {
      if (!share_memory(fifo)) connect(fifo);
    }
  }

 private:
  void read_fifo(const Op& op) {
    op.allow({"via_DMA", "padDimensions", "padValue"});
    if (op.terms().has("=") || op.terms().has("->"))
      refuse(op.place, "an object FIFO with initial values or two types");
    const auto operands = op.terms().inside("(").items(3);
    Fifo fifo{&op, op.terms().first(Kind::symbol).text,
              memref_type(op.terms().after(":").inside("<"))};
    if (std::ranges::count(fifos_, fifo.name, &Fifo::name) != 0)
      reject(op.place, "this name is taken");
    auto ends = operands[1].inside("{").items();
    ends.insert(ends.begin(), operands[0]);
    fifo.has_depth_for_each = operands[2].has("[");
    const auto depths = fifo.has_depth_for_each ? operands[2].inside("[").items(ends.size())
                                                : std::vector(ends.size(), operands[2]);
    for (const Terms& end : ends) {
      fifo.ends.push_back(
          {design_.tile(end[0]),
           end.size() > 1 ? read_dimensions(end.inside("[")) : std::vector<Dimension>(),
           depths[fifo.ends.size()][0].integer(0, models::aie::max_lock_value)});
    }
    if (const auto padding = op.attribute("padDimensions"))
      read_padding(padding->inside("<").inside("["), fifo.ends[0].dimensions);
    fifos_.push_back(std::move(fifo));
  }

  std::vector<Fifo*> fifos_named(const Terms& list) {
    std::vector<Fifo*> named;
    for (const Terms& item : list.items()) {
      const auto found = std::ranges::find(fifos_, item[0].text, &Fifo::name);
      if (found == fifos_.end())
        reject(item.place(), fmt::format("no object FIFO is called '{}'", item[0].text));
      named.push_back(&*found);
    }
    if (named.empty()) reject(list.place(), "a link needs an object FIFO on each side");
    return named;
  }

  void read_link(const Op& op) {
    op.allow({});
    const auto inputs = fifos_named(op.terms().inside("[", 0));
    const auto outputs = fifos_named(op.terms().inside("[", 1));
    const bool joins = inputs.size() > 1;
    if (joins && outputs.size() > 1) refuse(op.place, "a link that both joins and splits");
    const TileId tile = outputs[0]->ends[0].tile;
    if (tile.kind() == TileKind::shim) exceed(op.place, "a shim tile has no memory for a link");
    const auto end_of = [&](Fifo* fifo, bool is_output) -> End& {
      const auto ends =
          is_output ? std::span(fifo->ends).first(1) : std::span(fifo->ends).subspan(1);
      const auto end = std::ranges::find(ends, tile, &End::tile);
      if (end == ends.end() || end->pool)
        reject(op.place,
               fmt::format("'{}' has no free end on tile {}", fifo->name, to_string(tile)));
      return *end;
    };

    const bool is_padded = outputs[0]->op->attribute("padDimensions").has_value();
    const bool output_owns = joins || (outputs.size() == 1 && !is_padded &&
                                       outputs[0]->type.bytes() > inputs[0]->type.bytes());
    Fifo* owner = output_owns ? outputs[0] : inputs[0];
    const auto& many = joins ? inputs : outputs;
    std::vector<std::int64_t> offsets{0};
    if (many.size() > 1)
      offsets = design_.scope.counts(op.terms().inside("(").inside("[", joins ? 0 : 1));
    if (offsets.size() != many.size() || !std::ranges::is_sorted(offsets) ||
        offsets.back() >= owner->type.count()) {
      reject(op.place, "the link needs a rising offset within its object for each part");
    }
    const Pool pool = make_pool(*owner, output_owns ? "" : "_cons", tile,
                                end_of(owner, output_owns).depth, offsets);
    end_of(joins ? outputs[0] : inputs[0], joins).pool = pool;
    for (std::size_t part = 0; part < many.size(); ++part) {
      end_of(many[part], !joins).pool = Pool{pool.buffers, {pool.parts[part]}};
    }
  }

  Pool make_pool(const Fifo& fifo, std::string_view suffix, TileId tile, std::int64_t depth,
                 std::vector<std::int64_t> offsets = {0}) {
    if (depth == 0) reject(fifo.op->place, "an object FIFO needs a depth of 1 or more");
    Pool pool;
    const std::string name = fmt::format("{}{}", fifo.name, suffix);
    for (int index = 0; index < depth; ++index) {
      pool.buffers.push_back(design_.buffers.size());
      design_.buffers.push_back(
          {fmt::format("{}_buff_{}", name, index), fifo.op->place, tile, fifo.type});
    }
    offsets.push_back(fifo.type.count());
    for (std::size_t part = 0; part + 1 < offsets.size(); ++part) {
      pool.parts.push_back({offsets[part], offsets[part + 1] - offsets[part], design_.locks.size(),
                            design_.locks.size() + 1});
      design_.locks.push_back({fmt::format("{}_prod_lock_{}", name, part), fifo.op->place, tile,
                               static_cast<int>(depth)});
      design_.locks.push_back({fmt::format("{}_cons_lock_{}", name, part), fifo.op->place, tile});
    }
    return pool;
  }

  void give_to_core(const Fifo& fifo, TileId tile, bool produces, const Pool& pool) {
    const auto core = design_.cores.find(tile);
    if (core == design_.cores.end()) return;
    const Pool::Part& part = pool.parts[0];
    core->second.fifos[{fifo.name, produces}] = {pool.buffers, produces ? part.empty : part.full,
                                                 produces ? part.full : part.empty};
  }

  // Neighbouring cores need no DMA.
  bool share_memory(const Fifo& fifo) {
    const auto is_plain = [](const End& end) { return end.dimensions.empty() && !end.pool; };
    if (fifo.ends.size() != 2 || fifo.op->flag("via_DMA") ||
        !std::ranges::all_of(fifo.ends, is_plain))
      return false;
    const TileId producer = fifo.ends[0].tile;
    const TileId consumer = fifo.ends[1].tile;
    if (!side_of(consumer, producer) && !side_of(producer, consumer)) return false;
    const Pool pool =
        make_pool(fifo, "", side_of(consumer, producer) ? producer : consumer, fifo.ends[0].depth);
    give_to_core(fifo, producer, true, pool);
    give_to_core(fifo, consumer, false, pool);
    return true;
  }

  // As in mlir-aie, one depth for all ends gives a core one more object than it ever holds.
  [[nodiscard]] std::int64_t depth_at(const Fifo& fifo, const End& end) const {
    const auto core = design_.cores.find(end.tile);
    if (fifo.has_depth_for_each || core == design_.cores.end()) return end.depth;
    const std::int64_t held = largest_acquire(core->second.op->region(), fifo.name);
    return held == 0 || (held == 1 && end.depth == 1) ? end.depth : held + 1;
  }

  Port take_channel(const Fifo& fifo, TileId tile, Direction direction) {
    for (Port port{tile, direction}; port.channel < tile.traits().channels; ++port.channel) {
      if (!taken_.insert(port).second) continue;
      design_.channel_names[port] = fifo.name;
      return port;
    }
    exceed(fifo.op->place,
           fmt::format("tile {} has {} {} DMA channels, and none is left for '{}'", to_string(tile),
                       tile.traits().channels, direction == Direction::s2mm ? "input" : "output",
                       fifo.name));
  }

  void connect(const Fifo& fifo) {
    Port source;
    for (const End& end : fifo.ends) {
      const bool produces = &end == fifo.ends.data();
      const Port port = take_channel(fifo, end.tile, produces ? Direction::mm2s : Direction::s2mm);
      if (produces) {
        source = port;
        if (const auto word = fifo.op->attribute("padValue"))
          design_.topology.pad_words[port] = pad_word(fifo, (*word)[0]);
      } else {
        design_.topology.routes.push_back({source, port});
      }
      if (end.tile.kind() == TileKind::shim) {
        if (!end.dimensions.empty())
          refuse(fifo.op->place, "a layout at a shim tile's end of an object FIFO");
        design_.shim_channels.try_emplace(fifo.name, port);
      } else if (end.pool) {
        add_ring(fifo, end, port, *end.pool);
      } else {
        const Pool pool = make_pool(fifo, produces ? "" : "_cons", end.tile, depth_at(fifo, end));
        give_to_core(fifo, end.tile, produces, pool);
        add_ring(fifo, end, port, pool);
      }
    }
  }

  static std::uint32_t pad_word(const Fifo& fifo, const Term& value) {
    if (value.integer() != 0 && fifo.type.element->name != "i32")
      refuse(value.place, "a padValue for a type other than i32");
    return value.integer();
  }

  void add_ring(const Fifo& fifo, const End& end, const Port& port, const Pool& pool) {
    const bool sends = port.direction == Direction::mm2s;
    const bool is_padded = sends && fifo.op->attribute("padDimensions");
    const unsigned own_bytes = fifo.type.element->bytes();
    Chain chain{fifo.op->place, port};
    for (const std::size_t buffer : pool.buffers) {
      const unsigned bytes = design_.buffers[buffer].type.element->bytes();
      if (bytes != own_bytes && !end.dimensions.empty())
        refuse(fifo.op->place, "a layout in a link between types of two widths");
      for (const Pool::Part& part : pool.parts) {
        chain.transfers.push_back(
            {.place = fifo.op->place,
             .buffer = {Value::Kind::buffer, static_cast<std::int64_t>(buffer)},
             .element_bytes = bytes,
             .offset = part.offset,
             .length = is_padded ? fifo.type.count() : part.length,
             .dimensions = end.dimensions,
             .acquire = LockUse{sends ? part.full : part.empty, -1},
             .release = LockUse{sends ? part.empty : part.full, 1},
             .next = chain.transfers.size() + 1});
      }
    }
    chain.transfers.back().next = 0;
    design_.chains.push_back(std::move(chain));
  }

  Design& design_;
  std::deque<Fifo> fifos_;
  std::set<Port> taken_;
};

}  // namespace

void lower_object_fifos(Design& design) { Lowering(design).run(); }

}  // namespace tilesim::design
