#pragma once

#include <tuple>

#include "models/aie/command.hpp"
#include "models/aie/topology.hpp"
#include "sim/aie/design/mlir/scope.hpp"

// One `aie.device`, with its object FIFOs lowered. It points into the parsed text.
namespace tilesim::design {

using models::aie::Direction;
using models::aie::LockId;
using models::aie::Port;
using models::aie::TileId;
using models::aie::TileKind;

struct TileBuffer {
  std::string name;
  Place place;
  TileId tile;
  MemRef type;
  std::optional<std::uint32_t> address =
      {};  ///< Within its tile. allocate_buffers() gives all one.
  std::optional<unsigned> bank = {};
  std::vector<std::uint8_t> initial = {};
  bool is_aligned = true;
};

struct NamedLock {
  std::string name;
  Place place;
  TileId tile;
  int initial = 0;
  std::optional<unsigned> index = {};  ///< read_design() gives all one.

  [[nodiscard]] LockId id() const { return {tile, *index}; }
};

struct Dimension {
  std::int64_t size = 1, stride = 1;
  std::int64_t pad_before = 0, pad_after = 0;
};

struct LockUse {
  std::size_t lock;
  int value;  ///< As a descriptor has it, so an acquire of n or more is -n.
};

struct Packet {
  unsigned id, type;
};

/// A buffer descriptor as a design states it, in elements.
struct Transfer {
  Place place;
  Value buffer;
  unsigned element_bytes = 4;
  std::int64_t offset = 0, length = 0;
  std::vector<Dimension> dimensions = {};  ///< The outermost first.
  Dimension iteration = {};
  unsigned first_iteration = 0;
  std::optional<LockUse> acquire = {}, release = {};
  std::optional<Packet> packet = {};
  std::optional<unsigned> out_of_order_id = {};  ///< The descriptor that is to receive its packet.
  std::optional<unsigned> id = {};
  std::optional<std::size_t> next = {};  ///< Within its chain.
  std::optional<unsigned> next_id = {};  ///< Where it goes on if its chain does not.
};

struct Chain {
  Place place;
  Port port;
  std::vector<Transfer> transfers = {};
  unsigned repeats = 0;
  bool issues_token = false;
  bool is_out_of_order = false;  ///< Each packet that arrives names its descriptor.
  bool is_started = true;  ///< Else its descriptors are only written, for the sequence to start.
  std::string_view endpoint = {};  ///< Names its channel, until that has a number.
};

/// What a core sees of an object FIFO: a ring of buffers, and the locks that open and close each.
struct FifoEnd {
  std::vector<std::size_t> buffers;
  std::size_t acquires, releases;
  bool has_locks = true;
  unsigned repeats = 1;      ///< What an object counts for, in each lock.
  bool sends_whole = false;  ///< The core produces, and each byte of an object goes on.
};

struct CoreBody {
  const Op* op;
  std::uint32_t stack_bytes;
  std::map<std::pair<std::string_view, bool>, FifoEnd> fifos =
      {};                                                   ///< By name, and true to produce.
  std::optional<std::uint32_t> data_bytes = {};             ///< Reserved for its kernels' globals.
  std::map<std::string_view, std::size_t> parameters = {};  ///< The buffer of each that it reads.
  std::optional<std::size_t> parameter_lock = {};  ///< It starts once the sequence has set this.
  unsigned program = 0;                            ///< From 1, across a module's designs.
  std::string_view elf_file = {};                  ///< If it has that in place of a body.
  std::vector<models::aie::Command> loading =
      {};  ///< The writes of its code and data, once it is read.
};

/// What an object FIFO has outside the shim tiles.
struct FifoParts {
  std::vector<Port> channels;
  std::vector<std::size_t> locks;
  // Where an `aie.objectfifo_rearm_binding` states what to reset each of those to.
  std::vector<std::uint32_t> queue_words, lock_values;
};

/// An object FIFO, with what each of its ends was really given.
struct LoweredFifo {
  struct LockPair {
    std::size_t empty, full;

    auto operator<=>(const LockPair&) const = default;
  };
  struct End {
    TileId tile;
    unsigned depth_asked;
    std::int64_t object_bytes;
    std::optional<Port> port = {};  ///< Empty where the ends share memory.
    // Its objects. A shim's end, or a core's stream port, has none.
    std::string pool = {};  ///< Ends that share memory, or that are linked, have the same one.
    unsigned depth = 0, repeats = 1;
    std::vector<LockPair> locks = {};  ///< For each segment of an object.
  };

  std::string name;
  Place place;
  std::vector<End> ends;  ///< The producer's first.
};

/// How a tile's buffers are laid out: the banks in turn, one after another, or in any gap.
enum class Allocation { by_bank, sequential, first_fit };

/// The writes that a design's `aie.trace` operations come to.
struct TraceSetup {
  using Writes = std::vector<models::aie::Command>;

  std::map<std::string_view, Writes> units;  ///< By symbol.
  std::optional<Port> egress;                ///< The channel that takes their packets to the host.
  Writes timers, start, stop;
};

struct Design {
  const Op* op = nullptr;
  std::string_view name;
  models::aie::Topology topology;
  Scope scope;

  std::vector<Place> route_places;  ///< Of each of the topology's routes.
  std::vector<TileId> tiles;
  std::map<TileId, unsigned> controller_ids;  ///< Those that the text states.
  /// By symbol. The sequence gives each its true address, by a patch.
  std::map<std::string_view, Value> external_buffers;
  std::vector<TileBuffer> buffers;
  std::size_t declared_buffers = 0;  ///< The rest are the objects of FIFOs.
  std::vector<NamedLock> locks;
  std::vector<const Op*> globals;
  std::map<std::string_view, const Op*> functions;
  std::map<TileId, CoreBody> cores;
  std::vector<Chain> chains;  ///< Started when the array is configured.
  std::map<std::string_view, Port> shim_channels;
  std::map<std::string_view, Packet> shim_packets;  ///< The headers of those channels' tasks.
  std::map<Port, std::string> channel_names;
  std::map<TileId, Allocation> schemes;  ///< Where the text asks for one.
  std::vector<const Op*> sequences;
  std::map<std::string_view, const Op*> bd_chains;
  std::map<std::string_view, FifoParts> fifo_parts;
  std::vector<LoweredFifo> fifos;
  TraceSetup trace;
  std::vector<std::pair<Place, std::string>> notes;

  [[nodiscard]] TileId tile(const Term& value) const {
    return tiles[scope.index(value, Value::Kind::tile)];
  }
  [[nodiscard]] const TileBuffer& buffer_named(const Term& symbol) const;
};

/// `device` names one of several. `target` stands in where the text has a placeholder.
Design read_design(std::span<Op> file, const std::string& device,
                   std::optional<aie::Architecture> target);

/// `usual` is for an operation that has none.
std::string_view symbol_of(const Op& op, std::string_view usual);

/// The one with that symbol. With no name, the only one or the one called `usual`.
const Op& choose_op(std::span<const Op* const> ops, const std::string& name, std::string_view usual,
                    std::string_view flag);

/// Which of the four memories that a core sees is this tile's.
std::optional<unsigned> side_of(TileId core, TileId tile);

}  // namespace tilesim::design
