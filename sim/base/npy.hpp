#pragma once

#include <string>
#include <string_view>

#include "sim/data/array.hpp"

namespace tilesim {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads versions 1 to 3, in either byte order and either axis order. Throws BadRequest with a
/// message that is to follow the file's name.
Array decode_npy(std::vector<std::uint8_t> bytes);

/// All that comes before the array's bytes in its file.
std::string npy_header(const Array& array);

inline std::string_view as_text(const std::vector<std::uint8_t>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace tilesim
