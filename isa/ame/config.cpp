#include "isa/ame/config.hpp"

#include <algorithm>
#include <bit>

namespace tilesim::ame {

std::optional<std::string> Config::problem() const {
  using std::to_string;
  const struct {
    const char* name;
    unsigned value, lowest, highest;
  } sizes[] = {{"the tile size", tile, 2, 256},
               {"the unit size in bits", unit_bits, 1, 128},
               {"the number of M registers", m_registers, 16, 32},
               {"the number of accumulators", accumulators, 1, 16}};
  for (const auto& [name, value, lowest, highest] : sizes)
    if (!std::has_single_bit(value) || value < lowest || value > highest)
      return std::string(name) + " must be a power of two from " + to_string(lowest) + " to " +
             to_string(highest) + ", not " + to_string(value);
  if (register_bytes() == 0) return "an M register must hold at least one byte";

  for (std::size_t i = 0; i < csrs.size(); ++i) {
    const std::string name(csr_table[i].name);
    if (csrs[i] >> 8 != 0x8 && csrs[i] >> 6 != 0xCC0 >> 6)
      return name + " must have a custom user CSR number: 0x800 to 0x8ff, or 0xcc0 to 0xcff";
    if (std::ranges::count(csrs, csrs[i]) > 1) return name + " shares its number with another CSR";
  }
  return std::nullopt;
}

}  // namespace tilesim::ame
