#pragma once

#include <string>
#include <string_view>

#include "sim/aie/binary/object.hpp"

namespace tilesim::binary {

/// Whether it starts as an ELF file for some AI Engine does.
bool is_aie_elf(std::string_view contents);

/// An object or an executable, as Peano or Chess writes it. Throws BadRequest.
Object read_elf(const std::string& name, std::string_view contents);

}  // namespace tilesim::binary
