#pragma once

#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

/// From `[<size = 2, stride = 8>, ...]`, without its brackets.
std::vector<Dimension> read_dimensions(const Terms& list);
/// From `[<const_pad_before = 1, const_pad_after = 2>, ...]`, likewise.
void read_padding(const Terms& list, std::vector<Dimension>& dimensions);
std::vector<Dimension> zip_dimensions(const Terms& sizes, const Terms& strides, const Scope& scope);
Packet read_packet(const Terms& terms);
/// From `array<i32: 1, 2>`. With a `count`, there must be just so many.
std::vector<Terms> array_items(const Terms& attribute, std::optional<std::size_t> count = {});

/// The furthest element that the dimensions reach.
std::int64_t last_index(std::span<const Dimension> dimensions);

/// The descriptors that follow one another from `ops[first]`, which starts a block.
std::vector<Transfer> read_transfers(std::span<const Op> ops, std::size_t first, Scope& scope);

/// What an `aie.use_lock` does, and the sign that its value has for the hardware.
struct LockAction {
  bool releases;
  int sign;
  bool is_enabled;
};
LockAction lock_action(const Op& op);

}  // namespace tilesim::design
