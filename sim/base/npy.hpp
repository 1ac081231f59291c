#pragma once

#include <string>
#include <string_view>

#include "sim/data/array.hpp"

namespace tilesim {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads versions 1 to 3, in either byte order and either axis order. Throws BadRequest with a
/// message that is to follow the file's name.
Array decode_npy(std::string_view file);

std::string encode_npy(const Array& array);

}  // namespace tilesim
