// A chip's table of encodings, expanded into its forms. It decodes and packs bundles.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "isa/aie/architecture.hpp"
#include "isa/aie/encoding/bundle.hpp"
#include "isa/aie/encoding/register_set.hpp"

namespace tilesim::aie::encoding {

class InstructionSet {
 public:
  /// Throws std::logic_error, with the row's text, if a row breaks the rules of the notation.
  explicit InstructionSet(const Table& table);

  [[nodiscard]] const RegisterSet& registers() const { return registers_; }
  [[nodiscard]] std::span<const Form> forms() const { return forms_; }
  [[nodiscard]] std::span<const Format> formats() const { return formats_; }
  [[nodiscard]] unsigned bits_of(Slot slot) const { return slots_[index(slot)].bits; }

  /// The length in bytes of a bundle that starts so, whether or not it decodes.
  [[nodiscard]] unsigned length(std::uint8_t first_byte) const { return lengths_[first_byte % 16]; }

  /// The bundle at the start of `code`. None if it is unknown, or cut short.
  [[nodiscard]] std::optional<Bundle> decode(std::span<const std::uint8_t> code) const;
  [[nodiscard]] std::optional<Instruction> decode(Slot slot, Word word) const;

  /// The shortest bundle, of at least `min_bytes`, that holds these instructions. Its other slots
  /// get nops. None if no format has room for them all.
  [[nodiscard]] std::optional<Bundle> pack(const SlotContents& contents,
                                           unsigned min_bytes = 0) const;

 private:
  /// For each value of the lowest byte, the rows whose fixed bits allow it.
  template <class Row>
  using Candidates = std::array<std::vector<const Row*>, 256>;

  struct SlotForms {
    unsigned bits = 0;
    Instruction nop;
    Candidates<Form> candidates;
  };

  RegisterSet registers_;
  std::vector<Form> forms_;
  std::vector<Format> formats_;  ///< Shortest first.
  std::array<SlotForms, slot_count> slots_;
  Candidates<Format> format_candidates_;
  std::array<std::uint8_t, 16> lengths_{};
};

/// Built on first use.
const InstructionSet& instruction_set(Architecture architecture);

}  // namespace tilesim::aie::encoding
