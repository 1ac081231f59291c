#include "sim/aie/binary/objects.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/binary/object.hpp"

namespace tilesim::binary {

std::string contents_of(const Objects& objects) {
  std::string contents;
  for (const auto& object : objects) {
    for (const Section& section : object->sections) {
      contents.append(section.bytes.begin(), section.bytes.end());
      for (const Relocation& each : section.relocations)
        contents +=
            fmt::format("{} {} {}", each.offset, object->symbols[each.symbol].name, each.addend);
    }
  }
  return contents;
}

const Object* definer_of(const Objects& objects, const std::string& symbol) {
  for (const auto& object : objects) {
    const auto defines = [&](const Symbol& each) {
      return each.is_public() && each.name == symbol;
    };
    if (std::ranges::any_of(object->symbols, defines)) return object.get();
  }
  return nullptr;
}

}  // namespace tilesim::binary
