#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/aie/binary/object.hpp"

namespace tilesim::binary {

/// The one object of an ELF or assembly file, or the members of an archive. Assembly is known by
/// its name, and needs a `target`. Throws BadRequest, or CannotBuild for an error in assembly.
std::vector<Object> read_objects(const std::filesystem::path& path,
                                 std::optional<aie::Architecture> target);
std::vector<Object> read_objects(const std::string& name, std::string_view contents,
                                 std::optional<aie::Architecture> target);

}  // namespace tilesim::binary
