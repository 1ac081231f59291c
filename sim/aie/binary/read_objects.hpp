#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/aie/binary/object.hpp"

namespace tilesim::binary {

bool is_assembly(const std::filesystem::path& path);
/// Whether a source is for read_objects(), and not for the compiler.
bool is_machine_code(const std::filesystem::path& path, std::string_view contents);

/// The chip that an AI Engine's object, executable or archive is for. None for any other file.
std::optional<aie::Architecture> target_of(const std::filesystem::path& path);

/// The one object of an ELF or assembly file, or the members of an archive. Assembly is known by
/// its name, and needs a `target`. Throws BadRequest, or CannotBuild for an error in assembly.
std::vector<Object> read_objects(const std::filesystem::path& path,
                                 std::optional<aie::Architecture> target);
std::vector<Object> read_objects(const std::string& name, std::string_view contents,
                                 std::optional<aie::Architecture> target);

}  // namespace tilesim::binary
