// What `tilesim disassemble` prints.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/aie/binary/disassemble.hpp"
#include "sim/report/json.hpp"

namespace tilesim::binary {

struct Listing {
  const Object* object;
  std::vector<ListedBundle> bundles;
};

std::string to_text(std::span<const Listing> listings);
report::Json to_json(std::span<const Listing> listings);

}  // namespace tilesim::binary
