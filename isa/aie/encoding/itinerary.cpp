#include "isa/aie/encoding/itinerary.hpp"

#include <algorithm>

namespace tilesim::aie::encoding {

unsigned Itinerary::read_stage(const Instruction& instruction, unsigned operand, File file) const {
  const auto [mode, pointer, modifier] = instruction.form->address;
  if (mode != Addressing::none && operand == pointer) return 1;
  if (mode > Addressing::pointer && operand == modifier) return 1;
  for (const auto& [name, stage] : except) {
    if (name == instruction.reg(operand).name) return stage;
  }
  switch (file) {
    case File::fifo: return fifo != 0 ? fifo : vector;
    case File::vector:
    case File::mask:
    case File::exponent: return vector;
    case File::accumulator: return accumulator;
    case File::shift:
    case File::control: return shift;
    // The addend of a scalar mac is read late, as an accumulator is.
    default: return operand == 1 ? std::max(scalar, accumulator) : scalar;
  }
}

unsigned Itinerary::write_stage(File file) const {
  const unsigned own = file == File::scalar                            ? scalar_result
                       : file == File::fifo                            ? fifo
                       : file == File::status || file == File::special ? flags
                                                                       : 0;
  return own != 0 ? own : result;
}

const Itinerary& itinerary_of(Architecture architecture, const Outline& outline) {
  static constexpr Itinerary one_cycle;
  const auto rows = architecture == Architecture::aie2 ? aie2_itineraries : aie2p_itineraries;
  const auto found = std::ranges::find_if(
      rows, [&](const Itinerary& row) { return outline.matches(row.outlines); });
  return found == rows.end() ? one_cycle : *found;
}

Bypass bypass_for(const MachineRegister& of, File file) {
  if (file == File::accumulator) return Bypass::accumulate;
  // The bypass has no way to move a vector's high half down, or a low half up.
  const bool is_carried =
      file == File::vector ? !of.name.starts_with("wh") : file == File::exponent;
  return is_carried ? Bypass::move : Bypass::none;
}

}  // namespace tilesim::aie::encoding
