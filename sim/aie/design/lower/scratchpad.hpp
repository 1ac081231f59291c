#pragma once

#include <array>

#include "sim/aie/design/lower/design.hpp"

// The scratchpad is a table of words that the host fills before a dispatch. The sequence copies
// them to cores, or adds them to the addresses of transfers.
namespace tilesim::design {

using StateTable = std::array<std::uint32_t, 32>;

struct ScratchpadParameter {
  std::string_view name;
  const ScalarType* type;
  unsigned index;  ///< In the table.
  bool is_offset;  ///< Else it is for cores.
};

/// The firmware clears the low bits of what it copies, so a core's value travels shifted by so
/// many.
inline constexpr unsigned core_parameter_shift = 2;

/// Reads each `aiex.scratchpad_parameter`, and checks all that use them.
std::vector<ScratchpadParameter> read_scratchpad(std::span<const Op> file);

const ScratchpadParameter& parameter_named(std::span<const ScratchpadParameter> parameters,
                                           const Term& symbol);

/// Gives each core a buffer for each parameter that it reads, and a lock to wait on for them.
void add_parameter_buffers(Design& design);

/// A key is a parameter's name, or the index of a raw word. The rest are 0. Throws BadRequest.
StateTable fill_state_table(std::span<const ScratchpadParameter> parameters,
                            const std::map<std::string, double>& values);

}  // namespace tilesim::design
