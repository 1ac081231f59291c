#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "isa/numeric/ieee.hpp"

namespace tilesim::ame {

namespace ieee = numeric::ieee;

/// One of the specification's standard datatypes, with its rounding and saturation.
class Datatype {
 public:
  /// Empty for zero, and for a custom or reserved descriptor.
  static constexpr std::optional<Datatype> from(std::uint32_t descriptor) {
    const Datatype type(descriptor);
    if (type.is_float() ? type.find_format() && type.float_rounding() < float_modes.size()
                        : (descriptor & ~integer_fields) == 0 && std::has_single_bit(type.bits()) &&
                              type.bits() >= 4)
      return type;
    return std::nullopt;
  }

  [[nodiscard]] constexpr std::uint32_t descriptor() const { return descriptor_; }
  [[nodiscard]] constexpr unsigned bits() const { return descriptor_ & 0xFF; }
  [[nodiscard]] constexpr bool is_float() const { return descriptor_ >> 8 & 1; }
  [[nodiscard]] constexpr bool is_integer() const { return !is_float(); }
  [[nodiscard]] constexpr bool is_signed_integer() const {
    return is_integer() && (descriptor_ >> 30 & 1);
  }
  [[nodiscard]] constexpr bool saturates() const { return is_integer() && (descriptor_ >> 29 & 1); }

  [[nodiscard]] constexpr ieee::Mode rounding() const {
    return is_float() ? float_modes[float_rounding()] : integer_modes[descriptor_ >> 27 & 3];
  }

  /// Of a floating type.
  [[nodiscard]] constexpr ieee::Format format() const { return *find_format(); }

  constexpr bool operator==(const Datatype&) const = default;

 private:
  using enum ieee::Mode;

  struct StandardFloat {
    std::uint32_t descriptor;  ///< With its rounding field zero.
    ieee::Format format;
  };
  static constexpr StandardFloat standard_floats[] = {
      {0x20300120, ieee::binary32}, {0x20300110, ieee::bfloat16}, {0x14300110, ieee::binary16},
      {0x2C300140, ieee::binary64}, {0x10100108, ieee::e4m3},     {0x14300108, ieee::e5m2}};
  static constexpr std::array float_modes{nearest_even, toward_zero, down, up, nearest_away, odd};
  static constexpr std::array integer_modes{nearest_up, nearest_even, down, odd};
  static constexpr std::uint32_t integer_fields = 0x780000FF;

  constexpr explicit Datatype(std::uint32_t descriptor) : descriptor_(descriptor) {}

  [[nodiscard]] constexpr unsigned float_rounding() const { return descriptor_ >> 22 & 15; }

  [[nodiscard]] constexpr const ieee::Format* find_format() const {
    for (const StandardFloat& standard : standard_floats)
      if (standard.descriptor == (descriptor_ & ~(15U << 22))) return &standard.format;
    return nullptr;
  }

  std::uint32_t descriptor_;
};

/// AME_MAX_INT_DTYPE: signed, 128 bits, wrapping.
inline constexpr Datatype widest_integer = *Datatype::from(0x40000080);

}  // namespace tilesim::ame
