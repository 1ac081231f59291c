// The core's rounding and saturation modes. They outlive the kernel that sets them.
#pragma once

#include "aie_types.hpp"

namespace aie {

TILESIM_INLINE void set_rounding(rounding_mode mode) { ::set_rnd(unsigned(mode)); }
TILESIM_INLINE rounding_mode get_rounding() { return rounding_mode(::get_rnd()); }
TILESIM_INLINE rounding_mode swap_rounding(rounding_mode mode) {
  const rounding_mode before = get_rounding();
  set_rounding(mode);
  return before;
}

TILESIM_INLINE void set_saturation(saturation_mode mode) { ::set_satmode(unsigned(mode)); }
TILESIM_INLINE saturation_mode get_saturation() { return saturation_mode(::get_satmode()); }
TILESIM_INLINE saturation_mode swap_saturation(saturation_mode mode) {
  const saturation_mode before = get_saturation();
  set_saturation(mode);
  return before;
}

struct tile_id {
  uint16_t row;
  uint16_t col;
};

class tile {
 public:
  TILESIM_INLINE static tile current() { return {}; }

  TILESIM_INLINE uint64_t cycles() const { return ::get_cycles(); }
  TILESIM_INLINE tile_id global_id() const {
    const unsigned core = ::get_coreid();
    return {uint16_t(core & 0x1F), uint16_t(core >> 16 & 0x7F)};
  }
  /// Counts rows from the first core, as AMD's API does when it is not told the device.
  TILESIM_INLINE tile_id id() const {
    const tile_id global = global_id();
    return {uint16_t(global.row - (tilesim::is_aie2 ? 3 : 2)), global.col};
  }

  TILESIM_INLINE void set_rounding(rounding_mode mode) { aie::set_rounding(mode); }
  TILESIM_INLINE rounding_mode get_rounding() const { return aie::get_rounding(); }
  TILESIM_INLINE void set_saturation(saturation_mode mode) { aie::set_saturation(mode); }
  TILESIM_INLINE saturation_mode get_saturation() const { return aie::get_saturation(); }
};

/// Sets a mode until the end of the scope.
template <tilesim::OneOf<rounding_mode, saturation_mode> Mode>
class scoped_mode {
 public:
  TILESIM_INLINE explicit scoped_mode(Mode mode) {
    if constexpr (is_rounding) {
      before_ = swap_rounding(mode);
    } else {
      before_ = swap_saturation(mode);
    }
  }
  TILESIM_INLINE ~scoped_mode() {
    if constexpr (is_rounding) {
      set_rounding(before_);
    } else {
      set_saturation(before_);
    }
  }
  scoped_mode(const scoped_mode&) = delete;
  scoped_mode& operator=(const scoped_mode&) = delete;

 private:
  static constexpr bool is_rounding = tilesim::OneOf<Mode, rounding_mode>;
  Mode before_;
};

}  // namespace aie
