// The standard library of C++20 knows nothing of bfloat16.
#pragma once

#include <limits>

#include "aie_types.hpp"

template <>  // NOLINTNEXTLINE(bugprone-std-namespace-modification)
struct std::numeric_limits<bfloat16> : std::numeric_limits<float> {
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;
  static constexpr bool has_signaling_NaN = false;
  static constexpr bool is_iec559 = false;
  static constexpr std::float_denorm_style has_denorm = std::denorm_absent;

  static constexpr bfloat16 min() { return with_bits(0x0080); }
  static constexpr bfloat16 max() { return with_bits(0x7F7F); }
  static constexpr bfloat16 lowest() { return with_bits(0xFF7F); }
  static constexpr bfloat16 epsilon() { return with_bits(0x3C00); }
  static constexpr bfloat16 round_error() { return with_bits(0x3F00); }
  static constexpr bfloat16 infinity() { return with_bits(0x7F80); }
  static constexpr bfloat16 quiet_NaN() { return with_bits(0x7FC0); }
  static constexpr bfloat16 signaling_NaN() { return with_bits(0); }
  static constexpr bfloat16 denorm_min() { return with_bits(0); }

 private:
  static constexpr bfloat16 with_bits(uint16 bits) { return __builtin_bit_cast(bfloat16, bits); }
};
