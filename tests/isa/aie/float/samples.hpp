// Seeded floats that dwell where rounding is hard: on ties, carries and near cancellation.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

namespace tilesim::float_oracle {

class Samples {
 public:
  explicit Samples(unsigned seed) : random_(seed) {}

  std::uint32_t bits() { return random_(); }
  int between(int lowest, int highest) { return lowest + bits() % (highest - lowest + 1); }

  /// A finite float within `spread` binades of 2^exponent, often ending in a run of ones or zeros.
  std::uint32_t near(int exponent, int spread) {
    const std::uint32_t field = std::clamp(127 + exponent + between(-spread, spread), 0, 254);
    const std::uint32_t run = (1U << between(0, 23)) - 1;
    const std::uint32_t rest = bits() & 0x807FFFFF;
    const int ending = between(0, 2);
    return field << 23 | (ending == 0 ? rest : ending == 1 ? rest | run : rest & ~run);
  }

  /// The same, but now and then a zero, a subnormal, an infinity or a NaN.
  std::uint32_t near_or_special(int exponent, int spread) {
    const std::uint32_t word = near(exponent, spread);
    switch (between(0, 99)) {
      case 0:
      case 1:
      case 2: return word & 0x80000000;
      case 3: return word & 0x807FFFFF;
      case 4: return (word & 0x80000000) | 0x7F800000;
      case 5: return word | 0x7F800000;
      default: return word;
    }
  }

  template <class Lane, class Make>
  static std::vector<Lane> lanes(unsigned count, Make make) {
    std::vector<Lane> made(count);
    std::ranges::generate(made, make);
    return made;
  }

 private:
  std::mt19937 random_;
};

}  // namespace tilesim::float_oracle
