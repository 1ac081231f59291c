#include "isa/aie/encoding/itinerary.hpp"

#include <algorithm>

namespace tilesim::aie::encoding {

unsigned Itinerary::read_stage(File file) const {
  switch (file) {
    case File::vector:
    case File::mask:
    case File::exponent:
    case File::fifo: return vector;
    case File::accumulator: return accumulator;
    case File::shift: return shift;
    default: return scalar;
  }
}

unsigned Itinerary::write_stage(File file) const {
  return file == File::scalar && scalar_result != 0 ? scalar_result : result;
}

const Itinerary& itinerary_of(Architecture architecture, const Outline& outline) {
  static constexpr Itinerary one_cycle;
  const auto rows = architecture == Architecture::aie2 ? aie2_itineraries : aie2p_itineraries;
  const auto found = std::ranges::find_if(
      rows, [&](const Itinerary& row) { return outline.matches(row.outlines); });
  return found == rows.end() ? one_cycle : *found;
}

Bypass bypass_for(File file) {
  return file == File::vector        ? Bypass::move
         : file == File::accumulator ? Bypass::accumulate
                                     : Bypass::none;
}

}  // namespace tilesim::aie::encoding
