#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tilesim::aie::encoding {

/// A part of a bundle that holds one instruction. `lng` takes the place of `alu` and `mv`, and
/// `nop` holds only the plain nop.
enum class Slot : std::uint8_t { nop, lda, ldb, st, alu, mv, lng, vec };

inline constexpr std::array<std::string_view, 8> slot_names{"nop", "lda", "ldb", "st",
                                                            "alu", "mv",  "lng", "vec"};
inline constexpr unsigned slot_count = slot_names.size();

constexpr unsigned index(Slot slot) { return static_cast<unsigned>(slot); }
constexpr std::string_view name(Slot slot) { return slot_names[index(slot)]; }

}  // namespace tilesim::aie::encoding
