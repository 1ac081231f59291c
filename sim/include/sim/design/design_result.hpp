#pragma once

#include <map>
#include <numeric>

#include "models/aie/activity.hpp"
#include "models/aie/occupancy.hpp"
#include "models/aie/path.hpp"
#include "sim/design/bottleneck.hpp"
#include "sim/report/call_results.hpp"
#include "sim/run/profile.hpp"

// What a run of a design gives. docs/aie/design-report.md defines each figure.
namespace tilesim {

/// A core or a DMA channel.
struct Actor {
  models::aie::Port port;
  std::string name;
  models::aie::Activity activity;
};

/// What a core's code did, in the terms of a kernel's RunResult.
struct CoreWork {
  std::vector<std::uint64_t> intervals;
  Profile profile;  ///< Of all that it ran, whatever its events.
  std::uint64_t stack_bytes = 0, program_bytes = 0;
  std::uint64_t multiplies = 0;  ///< Vector instructions, of which a core can issue one a cycle.
};

struct CoreActor : Actor {
  CoreWork work;
};

struct ObjectFifo {
  struct End {
    models::aie::TileId tile;
    bool produces;
    std::optional<models::aie::Port> port;  ///< Empty where the ends share memory.
    std::string pool;                       ///< Ends with the same one have the same objects.
    unsigned depth_asked;
    unsigned depth;  ///< 0 at a shim tile or a core's stream port, which hold no objects.
    std::uint64_t object_bytes;
    models::aie::Occupancy occupancy;  ///< It has no cycles where no locks count the objects.

    [[nodiscard]] std::uint64_t empty_cycles() const {
      return occupancy.cycles.empty() ? 0 : occupancy.cycles.front();
    }
    [[nodiscard]] std::uint64_t full_cycles() const {
      return occupancy.cycles.empty() ? 0 : occupancy.cycles.back();
    }
  };

  std::string name, device;
  std::vector<End> ends;  ///< The producer's first.

  /// The largest, where each end asks for its own.
  [[nodiscard]] unsigned depth_asked() const;
};

/// A stretch of a tile's data memory.
struct MemoryRegion {
  std::string name, device;
  models::aie::TileId tile;
  std::uint32_t address, bytes;  ///< Within the tile.

  /// In which it starts.
  [[nodiscard]] unsigned bank() const {
    return address / (tile.traits().memory_bytes / tile.traits().banks);
  }
};

/// What went along one path through the switches.
struct Stream {
  std::string name;
  std::uint64_t bytes = 0;
};

/// `cycles` has a figure for each dispatch, and the actors divide their sum.
struct DesignResult : CallResults {
  aie::Architecture target{};
  std::vector<CoreActor> cores;
  std::vector<Actor> channels;
  std::vector<ObjectFifo> fifos;
  // Both are by tile and address. What is reserved is each core's stack, and its kernels' globals.
  std::vector<MemoryRegion> buffers, reserved;
  std::map<models::aie::Traffic::key_type, Stream> streams;     ///< By source and path.
  std::map<models::aie::TileId, models::aie::TileId> cascades;  ///< From sender to receiver.
  std::vector<Clamps> clamps;            ///< Of all cores, since the array was configured.
  std::optional<Bottleneck> bottleneck;  ///< Of the last dispatch, if that finished.
  std::vector<std::string> notes;
  std::string warnings;  ///< The compiler's.

  [[nodiscard]] const models::aie::Device& device() const;
  /// The cores, and then the channels.
  [[nodiscard]] std::vector<const Actor*> actors() const;

  [[nodiscard]] std::uint64_t total_cycles() const {
    return std::reduce(cycles.begin(), cycles.end());
  }
  /// What part of total_cycles() these are.
  [[nodiscard]] double share(std::uint64_t some_cycles) const;
  /// For each dispatch, from submit to wait.
  [[nodiscard]] std::vector<double> microseconds() const;

  /// The share of their cycles in which the design's cores issue a vector multiply.
  [[nodiscard]] double compute_share() const;
  /// The same of all the device's cores.
  [[nodiscard]] double device_compute_share() const;
  /// That the shim tiles have read (mm2s) or written (s2mm).
  [[nodiscard]] std::uint64_t host_bytes(models::aie::Direction direction) const;
  /// Of the device's cap on reads, on writes or on both together: whichever is nearest.
  [[nodiscard]] double host_share() const;
};

}  // namespace tilesim
