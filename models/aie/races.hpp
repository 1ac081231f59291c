#pragma once

#include <map>
#include <set>
#include <utility>

#include "models/aie/causality.hpp"
#include "models/aie/device.hpp"

namespace tilesim::models::aie {

struct MemoryRange {
  TileId tile;
  std::uint32_t address, bytes;
};

struct Access {
  std::optional<Port> by;  ///< Empty for the controller.
  bool writes = false;
  const void* origin = nullptr;  ///< Whatever a core's program knows this access by.
};

/// Two accesses to one byte, a write among them, that nothing orders.
struct Race {
  TileId tile;
  std::uint32_t address;
  Access first, second;
};

/// Finds races by what happens before what, so they need not have gone wrong in this run.
class RaceDetector {
 public:
  /// From now on, if not already.
  void watch(const MemoryRange& range);
  /// Stops watching all, and forgets what was done there.
  void clear() { ranges_.clear(); }
  /// How many bytes from `address` on are not watched, in a memory of that size.
  [[nodiscard]] std::uint32_t unwatched_from(TileId tile, std::uint32_t address,
                                             std::uint32_t size) const;

  /// Memory that is not watched is ignored.
  void note(TileId tile, std::uint32_t address, std::size_t bytes, const Access& access,
            Causality& causality) {
    if (!ranges_.empty()) check(tile, address, bytes, access, causality);
  }

  /// Those since the last call: the first for each watched range and pair of actors.
  std::vector<Race> take_races() { return std::exchange(races_, {}); }

 private:
  struct Stamp {
    const void* origin = nullptr;
    std::uint32_t step = 0;  // 0 before any access.
    unsigned actor = 0;
  };
  struct Cell {
    Stamp write, read;
  };
  struct Range {
    std::uint32_t begin, end;
    std::vector<Cell> cells = {};
    std::set<std::pair<unsigned, unsigned>> raced = {};
  };

  void check(TileId tile, std::uint32_t address, std::size_t bytes, const Access& access,
             Causality& causality);
  Stamp stamp(const Access& access, Causality& causality);

  std::map<TileId, std::vector<Range>> ranges_;
  std::vector<std::optional<Port>> actors_;
  std::vector<Race> races_;
};

}  // namespace tilesim::models::aie
