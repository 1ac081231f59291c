#pragma once

#include <cstdint>

namespace tilesim::models::aie {

/// What a core can do in a cycle that hardware trace has an event for. Each is a bit.
enum BundleBit : std::uint8_t {
  issues_vector = 1,
  issues_load = 2,
  issues_store = 4,
  bank_stall = 8
};

}  // namespace tilesim::models::aie
