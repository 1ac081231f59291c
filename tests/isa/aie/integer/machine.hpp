// Runs rows of the table on registers of any shape.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <ostream>
#include <random>

#include "isa/aie/operation.hpp"

namespace tilesim::aie::integer_test {

inline Register shaped(unsigned size, unsigned lane_size) {
  return {.size = static_cast<std::uint16_t>(size),
          .lane_size = static_cast<std::uint16_t>(lane_size)};
}

inline const Register mask_shape = shaped(8, 8);
inline const Register word_shape = shaped(4, 4);

struct Machine : Context {
  explicit Machine(Architecture target = Architecture::aie2p) { architecture = target; }

  template <class... Arguments>
  Register run(Opcode opcode, Register result, const Arguments&... arguments) {
    const Operation& row = row_of(opcode);
    if (row.semantics.operand_count != sizeof...(arguments)) FAIL("no such form of ", row.name);
    notices.clear();
    // The result arrives shaped but not cleared.
    result.bytes.fill(0xA5);
    row.semantics.compute(*this, result, Operands{operand(arguments)...});
    return result;
  }

  /// Whether the last row leaned on an assumption.
  [[nodiscard]] bool assumed() const { return !notices.empty(); }

 private:
  static Register operand(const Register& vector) { return vector; }
  template <class Scalar>
  static Register operand(Scalar scalar) {
    Register made = shaped(sizeof scalar, sizeof scalar);
    made.set(0, scalar);
    return made;
  }
};

/// Lanes that favour the ends of each range, zero, and ties at every bit position.
inline Register random_register(std::mt19937_64& random, unsigned size, unsigned lane_size) {
  Register made = shaped(size, lane_size);
  const unsigned bits = 8 * lane_size;
  for (unsigned lane = 0; lane < made.lanes(); ++lane) {
    std::uint64_t value = random();
    const unsigned place = random() % bits;
    switch (random() % 4) {
      case 0: value = (std::uint64_t{1} << place) + value % 3 - 1; break;
      case 1: value = (value % 64 | 1) << place; break;
      case 2: value >>= 63 - place; break;
      default: break;
    }
    if (random() % 2) value = -value;
    std::memcpy(&made.bytes[lane * lane_size], &value, lane_size);
  }
  return made;
}

}  // namespace tilesim::aie::integer_test
