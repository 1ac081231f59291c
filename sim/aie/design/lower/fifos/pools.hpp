#pragma once

#include "sim/aie/design/lower/fifos/accesses.hpp"
#include "sim/aie/design/lower/fifos/declarations.hpp"

// What mlir-aie splits object FIFOs into, and what a design may also state itself: pools of
// objects, the cores and channels that fill and drain them, and the flows between channels.
namespace tilesim::design {

/// A ring of buffers. Each segment of them is filled and drained under its own pair of locks.
struct Pool {
  struct Segment {
    std::int64_t offset, size;
    std::optional<std::size_t> empty = {}, full = {};
  };

  Place place;
  std::string name;       ///< Starts the names of its buffers and locks.
  std::string_view fifo;  ///< That it was split from.
  TileId tile;
  MemRef type;
  std::int64_t depth;
  std::vector<Segment> segments;
  bool has_locks = true;
  unsigned repeats = 1;  ///< Each object is filled once, and sent this often.
  std::vector<std::vector<std::uint8_t>> initial = {};
  std::vector<Value> buffers = {};
  bool is_stated = false;
};

struct PoolShare {
  std::size_t pool;
  std::vector<std::size_t> segments = {0};
};

struct CoreEndpoint {
  Place place;
  std::string_view name;
  TileId tile;
  bool fills;
  PoolShare share;
  bool sends_whole = false;
};

/// The end of a flow: a DMA channel, which drains as MM2S and fills as S2MM, or a core's own port.
struct StreamEndpoint {
  Place place;
  std::string_view name, fifo;
  Port port;
  bool is_pinned;
  std::optional<PoolShare> share = {};  ///< Empty where the sequence or the core moves the words.
  std::vector<std::vector<Dimension>> layouts = {};  ///< One for each segment, or none.
  std::uint32_t pad_word = 0;
  std::optional<unsigned> passes = {};  ///< Over the buffers. Else there is no end.
  std::optional<Packet> header = {};
};

struct PoolFlow {
  Place place;
  std::size_t source;
  std::vector<std::size_t> ends;
  bool sends_packets = false;
  std::optional<unsigned> packet_id = {};
  const Fifo* fifo = nullptr;  ///< That it was split from.
};

/// A declared FIFO whose ends share memory, and so need no flow.
struct SharedFifo {
  const Fifo* fifo;
  PoolShare share;
};

struct Pools {
  std::vector<Pool> pools;
  std::vector<CoreEndpoint> cores;
  std::vector<StreamEndpoint> streams;
  std::vector<PoolFlow> flows;
  std::vector<SharedFifo> shared = {};

  /// How many endpoints fill a segment, or drain it.
  [[nodiscard]] std::size_t users(std::size_t pool, std::size_t segment, bool fill) const;
};

// The steps of lower_object_fifos(), in order.

Pools split_fifos(const FifoDeclarations& declarations, std::span<const FifoAccess> accesses,
                  Design& design);
/// Adds the pools, endpoints and flows that the text states.
void read_pools(Pools& pools, const Design& design);
/// Gives each pool its buffers and locks.
void allocate_pools(Pools& pools, Design& design);
void assign_channels(Pools& pools, Design& design);
/// Adds the routes, and a ring of descriptors for each channel that has a pool.
void connect_pools(Pools& pools, Design& design);
/// The FIFOs that were declared, and those that stated pools amount to, in the order of the text.
std::vector<LoweredFifo> list_fifos(const Pools& pools);

/// Of an `aie.objectfifo_rearm_binding`, which names a FIFO's parts once the FIFO is gone.
FifoParts read_rearm_binding(const Op& op, const Design& design);

}  // namespace tilesim::design
