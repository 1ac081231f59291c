#pragma once

#include <span>
#include <string_view>

#include "models/aie/device.hpp"

namespace tilesim::models::aie {

/// A buffer descriptor, each field as its register holds it. Lengths and strides count 32-bit
/// words, and a stride is one less than its step. A size of 0 never wraps.
struct Descriptor {
  using Field = std::uint32_t;

  Field buffer_length = 0;
  Field buffer_offset = 0, buffer_offset_high = 0;  ///< Bytes in a shim tile, and else words.
  Field d0_size = 0, d1_size = 0, d2_size = 0;
  Field d0_stride = 0, d1_stride = 0, d2_stride = 0, d3_stride = 0;
  Field d0_zero_before = 0, d1_zero_before = 0, d2_zero_before = 0;
  Field d0_zero_after = 0, d1_zero_after = 0, d2_zero_after = 0;
  Field iteration_current = 0, iteration_size = 0, iteration_stride = 0;  ///< The size is less one.
  Field enable_packet = 0, packet_id = 0, packet_type = 0, suppress_last = 0;
  Field lock_acq_enable = 0, lock_acq_id = 0, lock_acq_val = 0, lock_rel_id = 0, lock_rel_val = 0;
  Field use_next_bd = 0, next_bd = 0, valid_bd = 0;
  Field enable_compression = 0;
  Field out_of_order_id = 0;  ///< Goes into the header, and picks the descriptor at the far end.
};

/// Lock values are 7 bits with a sign. To acquire -n is to wait for n or more, and take n.
constexpr Descriptor::Field lock_field(int value) { return value & 0x7F; }
constexpr int lock_value(Descriptor::Field field) { return static_cast<int>(field ^ 0x40) - 0x40; }

using DescriptorWords = std::array<std::uint32_t, 8>;

struct DescriptorField {
  struct Bits {
    unsigned word = 0, shift = 0, width = 0;

    [[nodiscard]] constexpr std::uint32_t most() const { return (std::uint64_t{1} << width) - 1; }
  };

  std::string_view name;
  Descriptor::Field Descriptor::* member;
  std::array<Bits, 3> bits;  ///< By TileKind. The width is 0 where a tile lacks the field.

  [[nodiscard]] const Bits& in(TileKind kind) const { return bits[static_cast<unsigned>(kind)]; }
};

std::span<const DescriptorField> descriptor_fields();

/// Bits that do not fit their field are dropped.
DescriptorWords encode(const Descriptor& descriptor, TileKind kind);
Descriptor decode(const DescriptorWords& words, TileKind kind);

}  // namespace tilesim::models::aie
