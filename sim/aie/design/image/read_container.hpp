#pragma once

#include <string_view>

#include "sim/aie/design/image/container.hpp"

namespace tilesim::design {

enum class ImageKind {
  none,
  xclbin,
  pdi,
  full_elf,
  stream,  ///< Binary, in hex, or in an ELF that needs an xclbin.
};

/// By its first bytes, and not by its name. A damaged file is still of its kind.
ImageKind image_kind(std::string_view contents);

/// Of any of those kinds. A lone PDI has one kernel, and a lone stream none. Throws BadRequest.
Container read_container(const std::string& name, std::string_view contents);

/// One line, with registers by their names.
std::string to_text(const Transaction& transaction);

}  // namespace tilesim::design
