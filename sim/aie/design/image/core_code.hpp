// The programs that transactions write to cores.
#pragma once

#include <map>
#include <span>

#include "sim/aie/design/image/container.hpp"

namespace tilesim::design {

/// The stretches of a core's program memory that were written, by their first address. Each segment
/// of the ELF that they came from is one.
using CoreCode = std::map<std::uint32_t, std::vector<std::uint8_t>>;

/// As the last of the transactions leaves them.
std::map<models::aie::TileId, CoreCode> code_of_cores(std::span<const Transaction> transactions);

/// Without the two bytes that the loader adds to round a segment up to whole words.
CoreCode whole_bundles(const CoreCode& code, aie::Architecture architecture);

/// The chip on which more of the code decodes. No other part of an xclbin or a PDI names it.
std::optional<aie::Architecture> target_of_code(std::span<const Transaction> transactions);

}  // namespace tilesim::design
