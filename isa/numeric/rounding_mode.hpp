#pragma once

namespace tilesim::numeric {

/// The ten ways to round, under aie_api's names and with the codes of the AIE mode register.
enum class Rounding {
  floor = 0,
  ceil = 1,
  symmetric_floor = 2,
  symmetric_ceil = 3,
  negative_inf = 8,
  positive_inf = 9,
  symmetric_zero = 10,
  symmetric_inf = 11,
  conv_even = 12,
  conv_odd = 13,
};

enum class Saturation { none = 0, saturate = 1, symmetric = 3 };

}  // namespace tilesim::numeric
