#pragma once

#include "sim/aie/design/lower/design.hpp"

// Object FIFOs and their links, as the text states them.
namespace tilesim::design {

struct Fifo {
  struct End {
    TileId tile;
    MemRef type;
    std::vector<Dimension> dimensions;
    std::int64_t depth = 0;
    std::optional<unsigned> channel = {};
    bool is_stream = false;                ///< The core's own stream port, which has no buffers.
    std::vector<Value> host_buffers = {};  ///< The external ones of an end at a shim.
  };

  Place place;
  std::string_view name;
  std::vector<End> ends = {};  ///< The producer's first.
  bool has_depth_for_each = false;
  bool needs_dma = false, must_share = false;
  bool has_locks = true;
  std::optional<unsigned> repeats = {};     ///< How often each object is sent.
  std::optional<unsigned> iterations = {};  ///< Passes over the buffers. Else there is no end.
  bool sends_packets = false;
  std::optional<unsigned> packet_id = {};
  bool is_padded = false;
  std::uint32_t pad_word = 0;
  std::vector<std::vector<std::uint8_t>> initial = {};  ///< Of each of the producer's objects.
  std::optional<TileId> delegate = {};  ///< Holds the objects, if the ends share memory.

  [[nodiscard]] bool produces(const End& end) const { return &end == ends.data(); }
  /// Null if it has none there.
  [[nodiscard]] const End* consumer_on(TileId tile) const;
};

struct Link {
  Place place;
  std::vector<std::size_t> inputs, outputs;  ///< Of the FIFOs.
  std::vector<std::int64_t> offsets;         ///< Of each part that it splits off or joins.
};

struct FifoDeclarations {
  std::vector<Fifo> fifos;
  std::vector<Link> links;
};

FifoDeclarations read_object_fifos(const Design& design);

/// From the attributes `packet` and `packet_id`, of a FIFO or of a flow between endpoints.
void read_flow_packets(const Op& op, bool& sends_packets, std::optional<unsigned>& packet_id);

/// Refuses a layout that reaches past a segment of that many elements.
void verify_layout(std::span<const Dimension> layout, std::int64_t size, const Place& place);

}  // namespace tilesim::design
