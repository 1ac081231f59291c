#include <fmt/format.h>

#include <algorithm>

#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/fifos/pools.hpp"

// Pools, endpoints and flows that the text states itself. IRON prints `aie.route_endpoint` and
// `aie.route`, once `dangling_endpoint` and `flow`, for a flow whose channels it leaves open.
namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Names = std::map<std::string_view, std::size_t>;

std::size_t named(const Names& names, const Term& name, std::string_view what) {
  const auto found = names.find(name.read());
  if (found == names.end())
    reject(name.place, fmt::format("no {} is called '{}'", what, name.text));
  return found->second;
}

void declare(Names& names, const Op& op, std::size_t index) {
  if (!names.emplace(op.terms().first(Kind::symbol).text, index).second)
    reject(op.place, "this name is taken");
}

std::string_view fifo_name(const Op& op) {
  const auto name = op.attribute("fifoName");
  return name ? (*name)[0].read() : "";
}

// From `#aie<NAME[[...], [...]]>`, which has a list for each segment.
std::vector<Terms> lists_of(const Terms& attribute, std::string_view name, std::size_t count) {
  const Terms inside = attribute.inside("<");
  std::ignore = inside.has(name);
  return inside.inside("[").items(count);
}

class PoolReader {
 public:
  PoolReader(Pools& pools, const Design& design) : pools_(pools), design_(design) {}

  void read_pool(const Op& op) {
    std::string_view name = op.terms().first(Kind::symbol).text;
    if (name.ends_with("_pool")) name.remove_suffix(5);
    Pool pool{op.place,
              std::string(name),
              fifo_name(op),
              tile_of(op),
              memref_type(op.terms().after(":")),
              op.required("depth")[0].integer(1, models::aie::max_lock_value),
              {}};
    pool.is_stated = true;
    pool.has_locks = !op.flag("disableSynchronization");
    if (const auto count = op.attribute("repeatCount"))
      pool.repeats = (*count)[0].integer(1, models::aie::Task::max_repeats + 1);
    for (const Terms& values : list(op, "initValues", pool.depth))
      pool.initial.push_back(dense_bytes(values, pool.type));
    for (const Terms& buffer : list(op, "buffers", pool.depth))
      pool.buffers.push_back(buffer_named(buffer[0], pool));
    read_segments(op, pool);
    declare(pool_names_, op, pools_.pools.size());
    pools_.pools.push_back(std::move(pool));
  }

  void read_core_endpoint(const Op& op) {
    const PoolShare share = read_share(op);
    if (share.segments.back() - share.segments.front() >= share.segments.size())
      exceed(op.place, "the segments of a core's endpoint must follow one another");
    if (pools_.pools[share.pool].tile.kind() != TileKind::compute)
      exceed(op.place, "a core reaches the pools of compute tiles alone");
    pools_.cores.push_back(
        {op.place, op.terms().first(Kind::symbol).text, tile_of(op), fills(op), share});
  }

  void read_stream_endpoint(const Op& op) {
    const auto channel = op.number("channelIndex");
    const bool has_pool = op.name == "aie.objectfifo.dma_endpoint";
    const bool is_core = !has_pool && op.terms().has("Core");
    if (!has_pool && !is_core && !op.terms().has("DMA"))
      refuse(op.place, fmt::format("an endpoint at port '{}'", op.terms()[2].text));
    const Port port{tile_of(op), has_pool && !fills(op) ? Direction::mm2s : Direction::s2mm,
                    static_cast<unsigned>(channel.value_or(0)), is_core};
    if (is_core && (port.tile.kind() != TileKind::compute || port.channel != 0))
      exceed(op.place, "only a core has a stream port, and that is number 0");
    StreamEndpoint stream{op.place, op.terms().first(Kind::symbol).text, fifo_name(op), port,
                          channel || is_core};
    if (const auto header = op.attribute("packet")) stream.header = read_packet(*header);
    if (has_pool) read_dma(op, stream);
    declare(stream_names_, op, pools_.streams.size());
    pools_.streams.push_back(std::move(stream));
  }

  void read_flow(const Op& op) {
    PoolFlow flow{op.place, connect(op.terms().at("from")[0], Direction::mm2s), {}};
    for (const Terms& item : op.terms().at("to").inside("[").items())
      flow.ends.push_back(connect(item[0], Direction::s2mm));
    if (flow.ends.empty()) reject(op.place, "a flow needs an endpoint to go to");
    read_flow_packets(op, flow.sends_packets, flow.packet_id);
    pools_.flows.push_back(std::move(flow));
  }

  void verify_connected() const {
    for (const auto& [name, index] : stream_names_) {
      if (!connected_.contains(index))
        reject(pools_.streams[index].place, "no flow or route names this endpoint");
    }
  }

 private:
  [[nodiscard]] TileId tile_of(const Op& op) const {
    return design_.tile(op.terms().inside("(")[0]);
  }

  static bool fills(const Op& op) {
    if (op.terms().has("drains")) return false;
    std::ignore = op.terms().at("fills");
    return true;
  }

  static std::vector<Terms> list(const Op& op, std::string_view key,
                                 std::optional<std::size_t> count = {}) {
    const auto given = op.attribute(key);
    return given ? given->inside("[").items(count) : std::vector<Terms>();
  }

  [[nodiscard]] Value buffer_named(const Term& name, const Pool& pool) const {
    if (pool.tile.kind() != TileKind::shim)
      return {Value::Kind::buffer, &design_.buffer_named(name) - design_.buffers.data()};
    const auto found = design_.external_buffers.find(name.read());
    if (found == design_.external_buffers.end())
      reject(name.place, fmt::format("no external buffer is called '{}'", name.text));
    return found->second;
  }

  [[nodiscard]] std::optional<std::size_t> lock_named(const std::optional<Terms>& name) const {
    if (!name) return std::nullopt;
    const auto found = std::ranges::find(design_.locks, (*name)[0].read(), &NamedLock::name);
    if (found == design_.locks.end())
      reject(name->place(), fmt::format("no lock is called '{}'", (*name)[0].text));
    return found - design_.locks.begin();
  }

  // They are an attribute, or in newer text the operations of a region.
  void read_segments(const Op& op, Pool& pool) const {
    std::vector<Terms> stated;
    for (const Terms& item : list(op, "segments")) stated.push_back(item.inside("<"));
    for (const Op& segment : op.region()) {
      if (segment.name == "aie.end") continue;
      if (segment.name != "aie.objectfifo.segment") segment.refuse();
      std::ignore = segment.terms().first(Kind::symbol);
      stated.push_back(segment.terms().inside("{"));
    }
    std::int64_t covered = 0;
    for (const Terms& fields : stated) {
      if (fields.at("offset")[0].integer() != covered)
        exceed(fields.place(), fmt::format("the next segment must start at element {}", covered));
      pool.segments.push_back({covered, fields.at("size")[0].integer(1, INT32_MAX),
                               lock_named(fields.find("produceLock")),
                               lock_named(fields.find("consumeLock"))});
      covered += pool.segments.back().size;
    }
    if (stated.empty()) {
      pool.segments.push_back({0, pool.type.count()});
      pool.has_locks = false;  // Locks belong to segments.
    } else if (covered != pool.type.count()) {
      exceed(op.place, fmt::format("the segments cover {} elements of an object's {}", covered,
                                   pool.type.count()));
    }
  }

  [[nodiscard]] PoolShare read_share(const Op& op) const {
    PoolShare share{named(pool_names_, op.terms().first(Kind::symbol, 1), "pool")};
    const std::int64_t count = std::ssize(pools_.pools[share.pool].segments);
    const auto chosen = op.attribute("segments");
    if (!chosen && count == 1) return share;
    share.segments.clear();
    for (const Terms& item : chosen ? array_items(*chosen) : std::vector<Terms>()) {
      const std::size_t segment = item[0].integer(0, count - 1);
      if (!share.segments.empty() && segment <= share.segments.back())
        reject(item.place(), "segments are listed in rising order, each once");
      share.segments.push_back(segment);
    }
    if (share.segments.empty()) reject(op.place, "this must list its 'segments' of the pool");
    return share;
  }

  void read_dma(const Op& op, StreamEndpoint& stream) const {
    const auto& [pool, segments] = stream.share.emplace(read_share(op));
    stream.layouts.resize(segments.size());
    const auto dimensions = op.attribute("dimensions"), padding = op.attribute("padDimensions");
    for (std::size_t part = 0; part < segments.size(); ++part) {
      std::vector<Dimension>& layout = stream.layouts[part];
      const auto of_part = [&](const Terms& attribute, std::string_view name) {
        return lists_of(attribute, name, segments.size())[part].inside("[");
      };
      if (dimensions) layout = read_dimensions(of_part(*dimensions, "bd_dim_layout_array_array"));
      if (padding && !of_part(*padding, "bd_pad_layout_array_array").empty())
        read_padding(of_part(*padding, "bd_pad_layout_array_array"), layout);
      verify_layout(layout, pools_.pools[pool].segments[segments[part]].size, op.place);
    }
    if (const auto word = op.attribute("padValue"))
      stream.pad_word = (*word)[0].integer(INT32_MIN, UINT32_MAX);
    if (const auto count = op.attribute("iterCount"))
      stream.passes = (*count)[0].integer(1, models::aie::Task::max_repeats + 1);
  }

  std::size_t connect(const Term& name, Direction direction) {
    const std::size_t index = named(stream_names_, name, "endpoint");
    StreamEndpoint& stream = pools_.streams[index];
    if (!connected_.insert(index).second)
      exceed(name.place, fmt::format("'{}' is one channel, and another flow has it", name.text));
    if (stream.share && stream.port.direction != direction)
      reject(name.place, "a flow runs from an endpoint that drains to those that fill");
    stream.port.direction = direction;
    return index;
  }

  Pools& pools_;
  const Design& design_;
  Names pool_names_, stream_names_;
  std::set<std::size_t> connected_;
};

}  // namespace

void read_pools(Pools& pools, const Design& design) {
  PoolReader reader(pools, design);
  for (const Op& op : design.op->region()) {
    if (op.name == "aie.objectfifo.pool") reader.read_pool(op);
  }
  for (const Op& op : design.op->region()) {
    if (op.name == "aie.objectfifo.core_endpoint") {
      reader.read_core_endpoint(op);
    } else if (op.name.ends_with("_endpoint")) {
      reader.read_stream_endpoint(op);
    }
  }
  for (const Op& op : design.op->region()) {
    if (op.name == "aie.objectfifo.flow" || op.name == "aie.route") reader.read_flow(op);
  }
  reader.verify_connected();
}

}  // namespace tilesim::design
