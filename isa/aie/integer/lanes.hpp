#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "isa/aie/register.hpp"

namespace tilesim::aie::integer {

/// The adder and the permute network work on one 512-bit register.
inline constexpr unsigned vector_bytes = 64;

/// The first `count` lanes as a plain array, which the host compiler can vectorise loops over.
template <class Lane, unsigned count = vector_bytes / sizeof(Lane)>
std::array<Lane, count> read(const Register& from) {
  static_assert(count * sizeof(Lane) <= Register::capacity);
  std::array<Lane, count> lanes;
  std::memcpy(lanes.data(), from.bytes.data(), sizeof lanes);
  return lanes;
}

template <class Lane, std::size_t count>
void write(Register& to, const std::array<Lane, count>& lanes) {
  static_assert(sizeof lanes <= Register::capacity);
  std::memcpy(to.bytes.data(), lanes.data(), sizeof lanes);
}

/// Calls `body` with a zero of the type of a vector's lanes.
template <class Body>
void with_lane_type(const Register& vector, bool is_signed, Body body) {
  switch (vector.lane_size) {
    case 1: return is_signed ? body(std::int8_t{}) : body(std::uint8_t{});
    case 2: return is_signed ? body(std::int16_t{}) : body(std::uint16_t{});
    default: return is_signed ? body(std::int32_t{}) : body(std::uint32_t{});
  }
}

/// Calls `body` with a zero of the type of an accumulator's lanes.
template <class Body>
void with_accumulator_type(const Register& accumulator, Body body) {
  return accumulator.lane_size == 8 ? body(std::int64_t{}) : body(std::int32_t{});
}

/// The 4-bit element `index` of packed bytes. The even one is the low nibble.
template <class Bytes>
int nibble(const Bytes& bytes, unsigned index, bool is_signed) {
  const int bits = bytes[index / 2] >> (index % 2 * 4) & 15;
  return is_signed ? (bits ^ 8) - 8 : bits;
}

}  // namespace tilesim::aie::integer
