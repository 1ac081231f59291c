#include "sim/aie/binary/places.hpp"

#include <fmt/format.h>

#include "sim/aie/binary/assembler/scanner.hpp"
#include "sim/aie/binary/disassemble.hpp"
#include "sim/aie/binary/exports.hpp"

namespace tilesim::binary {

Places::Places(const Object& object) : object_(object), debug_lines_(object) {
  for (const Section& section : object.sections) {
    for (const auto& [offset, line] : section.lines)
      bundles_[&section][offset] = {object.name, line};
  }
  if (!bundles_.empty()) return;

  std::string function;
  std::uint32_t start = 0;
  for (unsigned number = 0; const ListedBundle& bundle : disassemble(object)) {
    if (bundle.address == bundle.section->address) {
      function = printable(bundle.section->name);
      start = bundle.address;
    }
    for (const Symbol* label : bundle.labels) {
      if (!is_function(*label, object)) continue;
      function = printable(short_name(*label));
      start = bundle.address;
    }
    bundles_[bundle.section][bundle.address - bundle.section->address] = {
        .file = object.name,
        .line = ++number,
        .symbol = fmt::format("{}+{:#x}", function, bundle.address - start),
        .bundle = bundle.text.value_or("<unknown>")};
  }
}

SourceLocation Places::of_bundle(const Section& section, std::uint32_t offset) const {
  const auto all = bundles_.find(&section);
  if (all == bundles_.end()) return {object_.name};
  const auto after = all->second.upper_bound(offset);
  return (after == all->second.begin() ? after : std::prev(after))->second;
}

SourceLocation Places::in_source(const Section& section, std::uint32_t offset) const {
  SourceLocation listed = of_bundle(section, offset);
  std::optional<SourceLocation> line = debug_lines_.at(section, offset);
  if (!line) return listed;
  line->bundle = listed.bundle;
  return *line;
}

}  // namespace tilesim::binary
