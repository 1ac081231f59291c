#pragma once

#include <string>
#include <string_view>

#include "sim/aie/binary/object.hpp"

namespace tilesim::binary {

/// An object or an executable, as Peano or Chess writes it. Throws BadRequest.
Object read_elf(const std::string& name, std::string_view contents);

}  // namespace tilesim::binary
