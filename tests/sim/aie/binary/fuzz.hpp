#pragma once

#include <string_view>

#include "sim/aie/binary/listing.hpp"
#include "sim/aie/binary/read_objects.hpp"
#include "sim/aie/design/image/listing.hpp"
#include "sim/aie/design/image/read_container.hpp"
#include "sim/errors.hpp"

namespace tilesim::test {

/// Reads and lists the bytes as whatever they are, for each chip. Returns whether either took them.
inline bool read_and_list(std::string_view contents) {
  bool was_read = false;
  for (const aie::Architecture target : aie::architectures) {
    try {
      if (design::image_kind(contents) != design::ImageKind::none) {
        design::Container container = design::read_container("fuzz", contents);
        container.target = target;
        const design::ContainerListing listing(container, {});
        was_read |= !listing.text().empty() && !listing.json().empty();
        continue;
      }
      for (const binary::Object& object : binary::read_objects("fuzz.s", contents, target)) {
        const binary::Listing listings[] = {{&object, binary::disassemble(object)}};
        was_read |= !binary::to_text(listings).empty() && !binary::to_json(listings).empty();
      }
    } catch (const BadRequest&) {
      continue;
    } catch (const CannotBuild&) {
      continue;
    }
  }
  return was_read;
}

}  // namespace tilesim::test
