#pragma once

#include <cstdint>
#include <string>

#include "models/aie/switch_config.hpp"

namespace tilesim::design {

/// As aie-rt names it within its module, such as "DMA_MM2S_0_START_QUEUE". Otherwise its offset.
std::string register_name(std::uint32_t address);
/// As the names of its registers have it, such as "SOUTH_3".
std::string port_name(models::aie::TileKind kind, models::aie::Side side,
                      models::aie::SwitchPort port);

}  // namespace tilesim::design
