#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/readers.hpp"
#include "sim/aie/design/lower/tile_graph.hpp"

// The rules of mlir-aie's sequential placer, which is aiecc's default. It is greedy: the cores go
// first, up each column in turn, and then each other tile goes as near as it can to its streams.
namespace tilesim::design {
namespace {

using Node = TileGraph::Node;
using models::aie::array_rows, models::aie::first_compute_row;

class Placer {
 public:
  Placer(const TileGraph& graph, const models::aie::Device& device)
      : graph_(graph), nodes_(graph.nodes), device_(device), places_(nodes_.size()) {
    for (unsigned column = 0; column < device.columns; ++column) {
      for (unsigned row = first_compute_row; row < array_rows; ++row) free_.insert({column, row});
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].column && nodes_[node].row)
        places_[node] = {*nodes_[node].column, *nodes_[node].row};
      if (nodes_[node].is_logical) {
        logical_.push_back(node);
      } else {
        free_.erase(*places_[node]);
      }
    }
  }

  std::vector<TileId> run() {
    for (const std::size_t node : sorted_by(&Placer::constraint_of)) {
      if (places_[node]) {
        if (const char* fault = broken_tie(node)) fail(node, fault);
        settle(node, *places_[node]);
      } else if (nodes_[node].kind == TileKind::compute) {
        settle(node, choose_core(node));
      }
    }
    for (const std::size_t node : sorted_by(&Placer::channels_of)) {
      if (!places_[node]) settle(node, choose_near_streams(node));
    }
    std::vector<TileId> tiles(places_.size());
    std::ranges::transform(places_, tiles.begin(), [](auto place) { return *place; });
    return tiles;
  }

 private:
  [[noreturn]] void fail(std::size_t node, const std::string& reason) const {
    exceed(nodes_[node].op->place, "this tile cannot be placed: " + reason);
  }

  // The logical tiles, greatest first.
  template <typename Key>
  std::vector<std::size_t> sorted_by(Key (Placer::*key)(std::size_t) const) const {
    std::vector<std::size_t> order = logical_;
    std::ranges::stable_sort(order, std::greater(), std::bind_front(key, this));
    return order;
  }

  [[nodiscard]] unsigned channels_of(std::size_t node) const {
    return nodes_[node].channels[0] + nodes_[node].channels[1];
  }

  // How many of its peers that way must be its neighbours, for want of channels.
  [[nodiscard]] int neighbours_needed(std::size_t node, unsigned way) const {
    const Node& core = nodes_[node];
    const int spare = static_cast<int>(TileId{0, first_compute_row}.traits().channels) -
                      static_cast<int>(core.channels[way]);
    return core.kind == TileKind::compute
               ? std::max(0, static_cast<int>(core.peers[way].size()) - spare)
               : 0;
  }
  [[nodiscard]] int demand_of(std::size_t node) const {
    return neighbours_needed(node, 0) + neighbours_needed(node, 1);
  }

  // Pinned tiles choose first, then the cores that need neighbours, each before its peers.
  [[nodiscard]] std::array<int, 3> constraint_of(std::size_t node) const {
    int greatest = demand_of(node);
    for (const auto& peers : nodes_[node].peers) {
      for (const std::size_t peer : peers) greatest = std::max(greatest, demand_of(peer));
    }
    return {nodes_[node].column.has_value() + nodes_[node].row.has_value(), greatest,
            demand_of(node)};
  }

  // What a node's place breaks, given the places so far.
  [[nodiscard]] const char* broken_tie(std::size_t node) const {
    const auto breaks = [&](const std::vector<TileGraph::Edge>& edges, auto holds) {
      return std::ranges::any_of(edges, [&](TileGraph::Edge edge) {
        const auto from = places_[edge.first], to = places_[edge.second];
        return (edge.first == node || edge.second == node) && from && to && !holds(*from, *to);
      });
    };
    if (breaks(graph_.buffer_uses, side_of))
      return "a core must be next to each buffer that it uses";
    if (breaks(graph_.cascades, is_cascade)) return "a cascade runs to the next core south or east";
    return nullptr;
  }

  // Of its peers that way which have places, those whose memory it reaches or does not.
  [[nodiscard]] int placed_peers(std::size_t node, unsigned way, bool reached) const {
    return static_cast<int>(std::ranges::count_if(nodes_[node].peers[way], [&](std::size_t peer) {
      return places_[peer] && side_of(*places_[node], *places_[peer]).has_value() == reached;
    }));
  }

  // Whether the node and its peers can all still have the neighbours that they need.
  [[nodiscard]] bool leaves_neighbours(std::size_t node) const {
    const auto has_channels = [&](std::size_t core, unsigned way) {
      return !places_[core] || placed_peers(core, way, false) + neighbours_needed(core, way) <=
                                   std::ssize(nodes_[core].peers[way]);
    };
    if (nodes_[node].peers[0].empty() && nodes_[node].peers[1].empty()) return true;
    int lacking = 0;
    for (const unsigned way : {0, 1}) {
      if (!has_channels(node, way)) return false;
      for (const std::size_t peer : nodes_[node].peers[way]) {
        if (!has_channels(peer, 1 - way)) return false;
      }
      lacking += std::max(0, neighbours_needed(node, way) - placed_peers(node, way, true));
    }
    return lacking <= std::ranges::count_if(free_, [&](TileId tile) {
             return tile != places_[node] && side_of(*places_[node], tile);
           });
  }

  // Whether a core that needs neighbours, and is no peer of this node, reaches that tile.
  [[nodiscard]] bool is_kept_from(std::size_t node, TileId tile) const {
    return std::ranges::any_of(demanding_, [&](std::size_t core) {
      const auto& [inputs, outputs] = nodes_[node].peers;
      return side_of(*places_[core], tile) &&
             std::ranges::count(inputs, core) + std::ranges::count(outputs, core) == 0;
    });
  }

  TileId choose_core(std::size_t node) {
    std::vector<TileId> candidates;
    std::ranges::copy_if(free_, std::back_inserter(candidates), [&](TileId tile) {
      return nodes_[node].column.value_or(tile.column) == tile.column &&
             nodes_[node].row.value_or(tile.row) == tile.row;
    });
    std::ranges::stable_sort(candidates, {}, [&](TileId tile) {
      const bool is_at_end = tile.row == first_compute_row || tile.row + 1 == array_rows;
      return std::tuple(is_kept_from(node, tile), tile.column, is_at_end && demand_of(node) > 0);
    });
    const char* fault = "no compute tile is left for it";
    for (const TileId tile : candidates) {
      places_[node] = tile;
      fault = broken_tie(node);
      if (fault == nullptr && leaves_neighbours(node)) return tile;
      if (fault == nullptr) fault = "its FIFOs need more DMA channels, or more neighbours";
    }
    fail(node, fault);
  }

  [[nodiscard]] std::optional<unsigned> column_of(std::size_t node) const {
    if (nodes_[node].column || !places_[node]) return nodes_[node].column;
    return places_[node]->column;
  }

  // The columns of a stream's other ends. One with no place yet stands for those that it talks to.
  [[nodiscard]] std::vector<unsigned> columns_of(const std::vector<std::size_t>& ends) const {
    std::vector<unsigned> columns;
    for (const std::size_t end : ends) {
      if (const auto column = column_of(end)) {
        columns.push_back(*column);
        continue;
      }
      for (const auto& stream : nodes_[end].streams) {
        for (const std::size_t further : stream) {
          if (const auto column = column_of(further)) columns.push_back(*column);
        }
      }
    }
    return columns;
  }

  // The column from which its streams go least far sideways, and of those the most central.
  [[nodiscard]] unsigned best_column(std::size_t node) const {
    std::vector<unsigned> detours(device_.columns), all;
    for (const auto& stream : nodes_[node].streams) {
      const std::vector<unsigned> columns = columns_of(stream);
      if (columns.empty()) continue;
      const auto [first, last] = std::ranges::minmax(columns);
      for (unsigned column = 0; column < device_.columns; ++column)
        detours[column] += std::max(first, column) - std::min(last, column);
      all.insert(all.end(), columns.begin(), columns.end());
    }
    if (all.empty()) return 0;
    const double mean = std::reduce(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
    std::vector<unsigned> columns(device_.columns);
    std::iota(columns.begin(), columns.end(), 0);
    return std::ranges::min(columns, {}, [&](unsigned column) {
      return std::pair(detours[column], std::abs(column - mean));
    });
  }

  // Logical tiles of these kinds share a tile while its channels last. A column is only a wish.
  TileId choose_near_streams(std::size_t node) {
    const unsigned wished = nodes_[node].column.value_or(best_column(node));
    std::vector<TileId> tiles(device_.columns, {0, static_cast<unsigned>(nodes_[node].kind)});
    for (unsigned column = 0; column < device_.columns; ++column) tiles[column].column = column;
    return std::ranges::min(tiles, {}, [&](TileId tile) {
      return std::tuple(!has_room(node, tile),
                        std::max(tile.column, wished) - std::min(tile.column, wished),
                        used_[tile][0] + used_[tile][1]);
    });
  }

  bool has_room(std::size_t node, TileId tile) {
    const ChannelCounts& wanted = nodes_[node].channels;
    return std::max(used_[tile][0] + wanted[0], used_[tile][1] + wanted[1]) <=
           tile.traits().channels;
  }

  void settle(std::size_t node, TileId tile) {
    const ChannelCounts& wanted = nodes_[node].channels;
    const unsigned count = tile.traits().channels;
    if (!has_room(node, tile)) {
      fail(node, fmt::format("it needs {} DMA channels in and {} out, and the best {}, {}, has {} "
                             "and {} left",
                             wanted[0], wanted[1], tile.traits().name, to_string(tile),
                             count - used_[tile][0], count - used_[tile][1]));
    }
    for (const unsigned way : {0, 1}) used_[tile][way] += wanted[way];
    places_[node] = tile;
    free_.erase(tile);
    if (demand_of(node) > 0) demanding_.push_back(node);
  }

  const TileGraph& graph_;
  const std::vector<Node>& nodes_;
  const models::aie::Device& device_;
  std::vector<std::optional<TileId>> places_;
  std::vector<std::size_t> logical_, demanding_;
  std::set<TileId> free_;  // Of the compute tiles.
  std::map<TileId, ChannelCounts> used_;
};

void read_tile_attributes(const Op& op, TileId tile, Design& design) {
  if (const auto header = op.attribute("controller_id"))
    design.controller_ids[tile] = read_packet(*header).id;
  const auto scheme = op.attribute("allocation_scheme");
  if (!scheme) return;
  if (tile.kind() == TileKind::shim) exceed(op.place, "a shim tile has no memory to allocate");
  // As in mlir-aie, any other name means the default.
  if ((*scheme)[0].read() == "basic-sequential") design.schemes[tile] = Allocation::sequential;
  if ((*scheme)[0].read() == "bank-aware") design.schemes[tile] = Allocation::by_bank;
}

}  // namespace

void place_tiles(Design& design) {
  const TileGraph graph = read_tile_graph(design);
  design.tiles = Placer(graph, design.topology.device).run();
  design.topology.tiles.insert(design.tiles.begin(), design.tiles.end());
  for (std::size_t node = 0; node < graph.nodes.size(); ++node)
    read_tile_attributes(*graph.nodes[node].op, design.tiles[node], design);
}

}  // namespace tilesim::design
