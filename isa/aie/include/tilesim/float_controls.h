// The bits of the control operand of a float add or multiply. Guest and host both read this file.
#pragma once

namespace tilesim::float_control {

inline constexpr unsigned zero_first = 1;  ///< Of the accumulators.
inline constexpr unsigned negate_first = 2;
inline constexpr unsigned negate_second = 4;
inline constexpr unsigned negate_product = 8;
inline constexpr unsigned unsigned_a = 16;  ///< Of bfp16 mantissas.
inline constexpr unsigned unsigned_b = 32;
/// A step of a vendor's emulation, whose lost bits and zero signs are no news to the user.
inline constexpr unsigned quiet = 64;

}  // namespace tilesim::float_control
