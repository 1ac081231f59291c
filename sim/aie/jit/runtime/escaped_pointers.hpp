#pragma once

#include <cstdint>
#include <unordered_map>

#include "sim/aie/jit/runtime/guest_pointer.hpp"

namespace tilesim::jit {

/// Memory and integer registers hold only a pointer's address. This remembers which object the
/// pointer was made from, so that it gets its bounds back when it is loaded again.
class EscapedPointers {
 public:
  /// The kernel can now copy the address anywhere.
  void note(aie::Pointer pointer) {
    const auto [known, is_new] = by_address_.try_emplace(pointer.address(), pointer);
    const Extent earlier = object_of(known->second);
    const Extent object = object_of(pointer);
    if (is_new || earlier.size == 0 || (object.size != 0 && earlier.contains(object))) return;
    // The end of one object may be the start of the next, and then a copy could be of either.
    known->second = object.contains(earlier) ? pointer : with_no_object(pointer.address());
  }

  void note_at(std::uint32_t place, aie::Pointer pointer) { by_place_[place] = pointer; }

  /// Null if no such address has escaped. `place` is where note_at() left it, or 0.
  [[nodiscard]] const aie::Pointer* find(std::uint64_t address, std::uint32_t place) const {
    const auto stored = by_place_.find(place);
    if (stored != by_place_.end() && stored->second.address() == address) return &stored->second;
    const auto copied = by_address_.find(address);
    return copied == by_address_.end() ? nullptr : &copied->second;
  }

 private:
  std::unordered_map<std::uint64_t, aie::Pointer> by_address_;
  std::unordered_map<std::uint32_t, aie::Pointer> by_place_;
};

}  // namespace tilesim::jit
