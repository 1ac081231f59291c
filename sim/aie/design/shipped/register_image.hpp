#pragma once

#include <unordered_map>

#include <optional>
#include <vector>
#include "models/aie/command.hpp"
#include "models/aie/descriptor.hpp"
#include "models/aie/registers.hpp"

namespace tilesim::design {

/// What a list of writes leaves in the array's registers, with nothing run.
class RegisterImage {
 public:
  using Descriptor = models::aie::Descriptor;

  struct Chain {
    std::vector<std::pair<unsigned, Descriptor>> descriptors;  ///< With their numbers.
    std::optional<std::size_t> loops_to;
  };

  /// Returns the task that it starts, if it starts one.
  std::optional<models::aie::Task> apply(const models::aie::Command& command);

  [[nodiscard]] std::uint32_t operator[](std::uint32_t address) const;
  [[nodiscard]] Chain chain_from(models::aie::TileId tile, unsigned first) const;

  std::unordered_map<std::uint32_t, std::uint32_t> words;
};

/// How many words a descriptor spans, from its base on, in so many runs.
std::uint64_t reach_of(const models::aie::Descriptor& descriptor, models::aie::TileKind kind,
                       unsigned runs);

}  // namespace tilesim::design
