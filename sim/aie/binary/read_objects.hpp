#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/aie/binary/object.hpp"
#include "sim/compile/source.hpp"

namespace tilesim::binary {

inline constexpr std::uint64_t largest_binary_bytes = 1 << 30;

bool is_assembly(const std::filesystem::path& path);
/// Whether a source is for read_objects(), and not for the compiler.
bool is_machine_code(const std::filesystem::path& path, std::string_view contents);

/// The chip of the first that is an AI Engine's object, executable or archive, if any is.
std::optional<aie::Architecture> target_among(std::span<const Source> sources);

/// The one object of an ELF or assembly file, or the members of an archive. Assembly is known by
/// its name, and needs a `target`. Throws BadRequest, or CannotBuild for an error in assembly.
std::vector<Object> read_objects(const std::filesystem::path& path,
                                 std::optional<aie::Architecture> target);
std::vector<Object> read_objects(const std::string& name, std::string_view contents,
                                 std::optional<aie::Architecture> target);

}  // namespace tilesim::binary
