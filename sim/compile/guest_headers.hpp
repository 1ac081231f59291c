#pragma once

#include <span>
#include <string_view>

namespace tilesim::compile {

/// Where a kernel's system headers are, in search order: ours first.
std::span<const std::string_view> guest_header_dirs();

bool is_guest_header(std::string_view path);

}  // namespace tilesim::compile
