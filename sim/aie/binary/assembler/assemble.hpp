#pragma once

#include <string>
#include <string_view>

#include "sim/aie/binary/object.hpp"

namespace tilesim::binary {

/// Assembles text in Peano's syntax. As in Peano's objects, each use of an address is left as a
/// relocation. Throws CannotBuild, with the file's `name` and the line.
Object assemble(const std::string& name, std::string_view text, aie::Architecture architecture);

}  // namespace tilesim::binary
