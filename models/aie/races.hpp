#pragma once

#include "models/aie/causality.hpp"
#include "models/aie/topology.hpp"

namespace tilesim::models::aie {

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
  explicit RaceDetector(const Topology& topology);

  /// Memory that the topology does not watch is ignored.
  void note(TileId tile, std::uint32_t address, std::size_t bytes, const Access& access,
            Causality& causality) {
    if (!ranges_.empty()) check(tile, address, bytes, access, causality);
  }

  /// The first for each watched range and pair of actors.
  [[nodiscard]] const std::vector<Race>& races() const { return races_; }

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
