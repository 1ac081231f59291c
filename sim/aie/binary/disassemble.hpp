#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/aie/binary/object.hpp"

namespace tilesim::binary {

/// One line of a listing. It points into its object.
struct ListedBundle {
  const Section* section = nullptr;
  std::uint32_t address = 0;
  std::span<const std::uint8_t> bytes;
  std::optional<std::string> text;  ///< None if it does not decode.
  std::vector<const Symbol*> labels;
  std::span<const Relocation> relocations;
  const Symbol* refers_to = nullptr;  ///< In an executable, what lies at the address that it holds.
};

/// Every bundle of every section of code. Each function starts a bundle, whatever lies before it.
std::vector<ListedBundle> disassemble(const Object& object);

/// As assembly spells them: "table", "(table+4)", and quotes round a name that needs them.
std::string spelling(const Symbol& symbol, std::int32_t addend = 0);

}  // namespace tilesim::binary
