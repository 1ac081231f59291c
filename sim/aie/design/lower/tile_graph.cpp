#include "sim/aie/design/lower/tile_graph.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Node = TileGraph::Node;

constexpr unsigned in = static_cast<unsigned>(Direction::s2mm);
constexpr unsigned out = static_cast<unsigned>(Direction::mm2s);

// Far more than a device has ports and packet ids for. The placer's time grows with the square.
constexpr std::size_t most_tiles = 1024, most_streams = 4096;

TileKind kind_named(const Term& name) {
  if (name.is("CoreTile")) return TileKind::compute;
  if (name.is("MemTile")) return TileKind::memory;
  if (name.is("ShimNOCTile")) return TileKind::shim;
  exceed(name.place, fmt::format("the device has no tile of kind '{}'", name.text));
}

Node read_node(const Op& op, const models::aie::Device& device) {
  const bool is_logical = op.name == "aie.logical_tile";
  const auto coordinates = op.terms().inside("(").items(2);
  const auto coordinate = [&](unsigned axis) -> std::optional<unsigned> {
    if (is_logical && coordinates[axis][0].is("?")) return std::nullopt;
    return coordinates[axis][0].integer(0, INT32_MAX);
  };
  const std::optional column = coordinate(0), row = coordinate(1);
  const TileId tile{column.value_or(0), row.value_or(0)};
  if (!device.has(tile)) {
    exceed(op.place, fmt::format("tile ({}, {}) is outside the device's {} columns and {} rows",
                                 coordinates[0][0].text, coordinates[1][0].text, device.columns,
                                 models::aie::array_rows));
  }
  const TileKind kind = is_logical ? kind_named(op.terms().inside("<")[0]) : tile.kind();
  if (row && kind != tile.kind())
    exceed(op.place, fmt::format("each tile of row {} is a {}", *row, tile.traits().name));
  return {&op, is_logical, kind, column, row};
}

class GraphReader {
 public:
  GraphReader(TileGraph& graph, const Design& design) : graph_(graph), scope_(design.scope) {
    for (const Op& op : design.op->region()) {
      if (op.name.ends_with("_endpoint")) endpoints_[op.terms().first(Kind::symbol).text] = &op;
    }
  }

  void read(const Op& op) {
    place_ = op.place;
    if (op.name == "aie.objectfifo") {
      read_fifo(op.terms().inside("(").items(3));
    } else if (op.name == "aie.flow") {
      const Terms operands = op.terms().inside("(");
      add_stream({port(operands, out)}, {port(operands.from(6), in)});
    } else if (op.name == "aie.packet_flow") {
      read_packet_flow(op);
    } else if (op.name == "aie.route" || op.name == "aie.objectfifo.flow") {
      add_stream(endpoints(op.terms().at("from").before("to"), out),
                 endpoints(op.terms().at("to").inside("["), in));
    } else if (op.name == "aie.cascade_flow") {
      const Terms operands = op.terms().inside("(");
      graph_.cascades.emplace_back(node(operands[0]), node(operands[2]));
    } else if (op.name == "aie.buffer") {
      buffers_[op.result()] = node(op.terms().inside("(")[0]);
    } else if (op.name == "aie.core") {
      read_uses(node(op.terms().inside("(")[0]), op.terms());
    }
  }

 private:
  [[nodiscard]] std::size_t node(const Term& name) const {
    return scope_.index(name, Value::Kind::tile);
  }

  void add_stream(const std::vector<std::size_t>& sources, const std::vector<std::size_t>& ends) {
    streams_ += sources.size() * ends.size();
    if (streams_ > most_streams)
      exceed(place_, fmt::format("a design with logical tiles may have {} streams", most_streams));
    for (const std::size_t source : sources) graph_.nodes[source].streams.push_back(ends);
    for (const std::size_t end : ends) graph_.nodes[end].streams.push_back(sources);
  }

  // From `%tile, DMA : 0`. Flows may share a channel, which counts once.
  std::size_t port(const Terms& terms, unsigned way) {
    const std::size_t tile = node(terms[0]);
    if (terms[2].text == "DMA" && channels_.emplace(tile, way, terms[4].text).second)
      ++graph_.nodes[tile].channels[way];
    return tile;
  }

  std::vector<std::size_t> endpoints(const Terms& names, unsigned way) {
    std::vector<std::size_t> tiles;
    for (const Term* name : names.all(Kind::symbol)) {
      if (!endpoints_.contains(name->text)) continue;
      const Terms terms = endpoints_.at(name->text)->terms();
      tiles.push_back(node(terms.inside("(")[0]));
      if (!terms.has("Core")) ++graph_.nodes[tiles.back()].channels[way];
    }
    return tiles;
  }

  void read_packet_flow(const Op& op) {
    std::array<std::vector<std::size_t>, 2> tiles;
    for (const Op& part : op.region()) {
      if (!part.name.starts_with("aie.packet_")) continue;
      const unsigned way = part.name == "aie.packet_source" ? out : in;
      tiles[way].push_back(port(part.terms().inside("<"), way));
    }
    add_stream(tiles[out], tiles[in]);
  }

  void read_fifo(const std::vector<Terms>& operands) {
    const auto is_logical_core = [&](std::size_t tile) {
      return graph_.nodes[tile].is_logical && graph_.nodes[tile].kind == TileKind::compute;
    };
    const std::size_t producer = node(operands[0][0]);
    std::vector<std::size_t> consumers;
    bool needs_channel = false;
    for (const Terms& end : operands[1].inside("{").items()) {
      const std::size_t consumer = consumers.emplace_back(node(end[0]));
      if (!is_logical_core(producer) || !is_logical_core(consumer)) {
        needs_channel = true;
        ++graph_.nodes[consumer].channels[in];
      } else if (consumer != producer) {
        graph_.nodes[producer].peers[out].push_back(consumer);
        graph_.nodes[consumer].peers[in].push_back(producer);
      }
    }
    if (needs_channel) ++graph_.nodes[producer].channels[out];
    add_stream({producer}, consumers);
  }

  void read_uses(std::size_t core, const Terms& terms) {
    for (const Term& term : terms) {
      if (term.kind == Kind::value && buffers_.contains(term.text)) {
        const TileGraph::Edge use{core, buffers_.at(term.text)};
        if (use.second != core && std::ranges::count(graph_.buffer_uses, use) == 0)
          graph_.buffer_uses.push_back(use);
      }
      read_uses(core, {term.terms, term.place});
      for (const Op& op : term.ops) read_uses(core, op.terms());
    }
  }

  TileGraph& graph_;
  const Scope& scope_;
  Place place_;
  std::size_t streams_ = 0;
  std::map<std::string_view, const Op*> endpoints_;
  std::map<std::string_view, std::size_t> buffers_;  // The node of each.
  std::set<std::tuple<std::size_t, unsigned, std::string_view>> channels_;
};

}  // namespace

TileGraph read_tile_graph(Design& design) {
  TileGraph graph;
  for (const Op& op : design.op->region()) {
    if (op.name != "aie.tile" && op.name != "aie.logical_tile") continue;
    if (graph.nodes.size() == most_tiles)
      exceed(op.place, fmt::format("a design may declare {} tiles", most_tiles));
    design.scope.define(op.result(), {Value::Kind::tile, std::ssize(graph.nodes)});
    graph.nodes.push_back(read_node(op, design.topology.device));
  }
  if (std::ranges::none_of(graph.nodes, &Node::is_logical)) return graph;
  GraphReader reader(graph, design);
  for (const Op& op : design.op->region()) reader.read(op);
  return graph;
}

}  // namespace tilesim::design
