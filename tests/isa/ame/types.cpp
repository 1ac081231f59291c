#include "tests/isa/ame/types.hpp"

#include <algorithm>

namespace tilesim::ame_test {

const std::vector<Type>& standard_types() {
  static const std::vector<Type> all = [] {
    std::vector<Type> types;
    for (const Type format : float_formats)
      for (const Type rounding : float_roundings) types.push_back(format | rounding);
    for (unsigned bits = 4; bits <= 128; bits *= 2)
      for (Type properties = 0; properties < 16; ++properties)
        types.push_back(properties << 27 | bits);
    return types;
  }();
  return all;
}

Elements float_corners(Type type) {
  const int digits = fraction_bits(type), bias = ones(exponent_bits(type) - 1);
  const auto power = [&](int exponent) { return Bits(bias + exponent) << digits; };
  const Bits normal = power(1 - bias), infinity = power(bias + 1), half = normal / 2;
  return {0,
          1,
          normal - 1,
          normal,
          power(-digits - 1),
          power(-1),
          power(0) - 1,
          power(0),
          power(0) + 1,
          power(0) + half,
          power(bias - digits - 1),
          infinity - 1,
          infinity,
          infinity + 1,
          infinity + half};
}

std::string hex(Bits bits) {
  return (bits > 15 ? hex(bits >> 4) : "") + "0123456789abcdef"[bits & 15];
}

std::string hex(const Elements& elements) {
  std::string text;
  for (const Bits bits : elements) text += (text.empty() ? "" : " ") + hex(bits);
  return text;
}

Type Samples::type() { return below(2) ? float_type() : integer_type(); }

Bits Samples::pattern(unsigned bits) {
  const Bits noise = (Bits{word()} << 64 | word()) & ones(bits);
  switch (below(6)) {
    case 0: return ones(below(bits + 1));
    case 1: return ones(bits) ^ ones(below(bits + 1));
    case 2: return Bits{1} << below(bits) ^ below(2);
    case 3: return noise & ~ones(below(bits + 1));
    default: return noise;
  }
}

Bits Samples::element(Type type) {
  const unsigned bits = bits_of(type);
  if (!is_float(type)) {
    const Bits size = below(3) ? pattern(bits) >> (below(2) ? below(bits) : 0) : below(8);
    return (below(3) ? size : -size) & ones(bits);
  }
  const int highest = ones(exponent_bits(type));
  const int near = below(8);
  const int fields[] = {0,
                        near,
                        highest - near,
                        highest / 2 - near,
                        highest / 2 + near,
                        highest / 2,
                        static_cast<int>(below(highest + 1))};
  const Bits fraction = below(8) ? pattern(fraction_bits(type)) : 0;
  return Bits{below(2)} << (bits - 1) | Bits(fields[below(7)]) << fraction_bits(type) | fraction;
}

Elements Samples::elements(Type type, std::size_t count) {
  Elements all(count);
  for (Bits& bits : all) bits = element(type);
  return all;
}

Elements Samples::floats_near(Type type, int exponent, std::size_t count) {
  const int bias = ones(exponent_bits(type) - 1);
  Elements all(count);
  for (Bits& bits : all) {
    const Bits field = std::clamp<int>(bias + exponent - below(4), 0, 2 * bias);
    bits = (below(2) << exponent_bits(type) | field) << fraction_bits(type) |
           pattern(fraction_bits(type));
  }
  return all;
}

}  // namespace tilesim::ame_test
