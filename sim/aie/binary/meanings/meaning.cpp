#include "sim/aie/binary/meanings/meaning.hpp"

#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {

void refuse(Execution& run) { run.refuse(); }

const Meaning& meaning_of(const aie::encoding::Outline& outline) {
  static constexpr Meaning none{"", refuse};
  for (const std::span table : {
           control_meanings(),
           port_meanings(),
           arithmetic_meanings(),
           scalar_move_meanings(),
           memory_meanings(),
           multiply_meanings(),
           float_multiply_meanings(),
           vector_meanings(),
           permute_meanings(),
           resize_meanings(),
           fifo_meanings(),
       }) {
    for (const Meaning& row : table) {
      if (outline.matches(row.outlines)) return row;
    }
  }
  return none;
}

}  // namespace tilesim::binary
