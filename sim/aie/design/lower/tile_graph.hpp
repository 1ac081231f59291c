#pragma once

#include "sim/aie/design/lower/design.hpp"

// A design's tiles, and all that ties them together, as the placer needs it.
namespace tilesim::design {

using ChannelCounts = std::array<unsigned, 2>;  ///< By Direction.

struct TileGraph {
  struct Node {
    const Op* op;
    bool is_logical;
    TileKind kind;
    std::optional<unsigned> column, row;
    /// The DMA channels that it needs wherever it is put.
    ChannelCounts channels = {};
    /// By Direction, the logical cores at the other ends of its FIFOs. Those that become its
    /// neighbours need no channel.
    std::array<std::vector<std::size_t>, 2> peers = {};
    /// For each of its streams, the tiles at the other ends.
    std::vector<std::vector<std::size_t>> streams = {};
  };
  using Edge = std::pair<std::size_t, std::size_t>;

  std::vector<Node> nodes;
  std::vector<Edge> cascades;     ///< From the sender to the receiver.
  std::vector<Edge> buffer_uses;  ///< From a core to another tile, whose buffer it uses.
};

/// Defines each tile's name in the design's scope, as the index of its node.
TileGraph read_tile_graph(Design& design);

}  // namespace tilesim::design
