// Machine code and its data, whether they came from an ELF file or from assembly.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "isa/aie/architecture.hpp"

namespace tilesim::binary {

/// A place that is to hold a symbol's address plus the addend. Where a bundle starts at `offset`,
/// that is the immediate of its lng slot. In data it is a 32-bit word.
struct Relocation {
  std::uint32_t offset = 0;
  unsigned symbol = 0;
  std::int32_t addend = 0;
  std::optional<unsigned> elf_type;
};

/// Only what is loaded onto a tile is kept.
struct Section {
  enum class Kind { code, constants, data, zeros };

  std::string name;
  Kind kind = Kind::data;
  std::uint32_t address = 0;  ///< 0 until it is linked.
  std::uint32_t size = 0, alignment = 1;
  std::vector<std::uint8_t> bytes;          ///< None for `zeros`.
  std::vector<Relocation> relocations;      ///< By offset.
  std::map<std::uint32_t, unsigned> lines;  ///< In assembly, the line of the bundle at each offset.
  std::uint32_t debug_address = 0;          ///< Where its code lies, as the debug data has it.
};

struct Symbol {
  enum class Kind { label, function, data, section };
  enum class Binding { local, global, weak };

  std::string name;
  Kind kind = Kind::label;
  Binding binding = Binding::local;
  bool is_defined = false;
  std::optional<unsigned> section;  ///< A defined symbol with none is a plain number.
  std::uint32_t value = 0;          ///< Its section's address, plus its offset there.
  std::uint32_t size = 0;

  [[nodiscard]] bool is_public() const { return is_defined && binding != Binding::local; }
};

struct Object {
  std::string name;  ///< The file, or "library.a(member.o)".
  aie::Architecture architecture = aie::Architecture::aie2;
  std::optional<std::uint32_t> entry;  ///< Only a linked executable has one.
  bool is_member = false;              ///< Of an archive.
  std::vector<Section> sections;
  std::vector<Symbol> symbols;
  std::set<std::uint32_t>
      table_words;  ///< Of data that it does not hold. Any may be a jump's target.
  std::map<std::string, std::vector<std::uint8_t>> debug_sections;  ///< Relocated, as "debug_line".
  /// By line, the errors in assembly that Peano would pass in silence. The bytes are Peano's.
  std::map<unsigned, std::string> errors;
};

}  // namespace tilesim::binary
