// The unit's CSRs. Open proposals renumber them, so no number stands anywhere else.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tilesim::ame {

enum class Csr { amenlen, ameudsz, ameown, amestatus, amestype, amefflags, amexsat };

struct CsrRow {
  std::string_view name;
  std::uint32_t writable_bits;
  unsigned toolchain_number;
  unsigned specified_number;  ///< Three lie in the read-only range, so the toolchain moved them.
};

/// In the order of `Csr`.
inline constexpr std::array<CsrRow, 7> csr_table{{
    {"amenlen", 0, 0xCC0, 0xCC0},
    {"ameudsz", 0, 0xCC1, 0xCC1},
    {"ameown", 0, 0xCC3, 0xCC3},
    {"amestatus", 0x1, 0x800, 0x800},
    {"amestype", 0xFFFFFFFF, 0x810, 0xCC2},
    {"amefflags", 0x1F, 0x811, 0xCC4},
    {"amexsat", 0x1, 0x812, 0xCC5},
}};

constexpr const CsrRow& row_of(Csr csr) { return csr_table[static_cast<std::size_t>(csr)]; }

/// A number for each row.
using CsrMap = std::array<unsigned, csr_table.size()>;

constexpr CsrMap csr_map(unsigned CsrRow::* column) {
  CsrMap map{};
  for (std::size_t i = 0; i < map.size(); ++i) map[i] = csr_table[i].*column;
  return map;
}

inline constexpr CsrMap toolchain_csrs = csr_map(&CsrRow::toolchain_number);
inline constexpr CsrMap specified_csrs = csr_map(&CsrRow::specified_number);

constexpr std::optional<Csr> find_csr(const CsrMap& map, unsigned number) {
  for (std::size_t i = 0; i < map.size(); ++i)
    if (map[i] == number) return static_cast<Csr>(i);
  return std::nullopt;
}

}  // namespace tilesim::ame
