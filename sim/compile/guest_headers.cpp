#include "sim/compile/guest_headers.hpp"

#include <algorithm>

namespace tilesim::compile {

std::span<const std::string_view> guest_header_dirs() {
  static constexpr std::string_view dirs[] = {GUEST_AIE_INCLUDE, GUEST_LIBCXX_INCLUDE,
                                              GUEST_LIBCXX_TARGET_INCLUDE, GUEST_CLANG_INCLUDE,
                                              GUEST_LIBC_INCLUDE};
  return dirs;
}

bool is_guest_header(std::string_view path) {
  return std::ranges::any_of(guest_header_dirs(),
                             [&](std::string_view dir) { return path.starts_with(dir); });
}

}  // namespace tilesim::compile
