// The core's rounding and saturation registers.
#pragma once

#include "native.h"

using crrnd_t = unsigned;
using crsat_t = unsigned;

inline constexpr int rnd_floor = 0, rnd_ceil = 1, rnd_sym_floor = 2, rnd_sym_ceil = 3;
inline constexpr int rnd_neg_inf = 8, rnd_pos_inf = 9, rnd_sym_zero = 10, rnd_sym_inf = 11;
inline constexpr int rnd_conv_even = 12, rnd_conv_odd = 13;

TILESIM_INLINE unsigned get_rnd() { return tilesim::op::get_rounding<unsigned>(); }
TILESIM_INLINE void set_rnd(unsigned mode) { tilesim::op::set_rounding(mode); }

TILESIM_INLINE unsigned get_satmode() { return tilesim::op::get_saturation<unsigned>(); }
TILESIM_INLINE unsigned get_sat() { return get_satmode(); }
TILESIM_INLINE unsigned get_symsat() { return get_satmode(); }
TILESIM_INLINE void set_satmode(unsigned mode) { tilesim::op::set_saturation(mode); }
TILESIM_INLINE void clr_sat() { set_satmode(0); }
TILESIM_INLINE void set_sat() { set_satmode(1); }
TILESIM_INLINE void set_symsat() { set_satmode(3); }

TILESIM_INLINE unsigned get_srs_of() { return tilesim::op::get_overflow_flag<unsigned>(); }
TILESIM_INLINE unsigned get_ups_of() { return tilesim::op::get_overflow_flag<unsigned>(); }
TILESIM_INLINE void set_srs_of(unsigned flag = 1) { tilesim::op::set_overflow_flag(flag); }
TILESIM_INLINE void set_ups_of(unsigned flag = 1) { tilesim::op::set_overflow_flag(flag); }
TILESIM_INLINE void clr_srs_of() { set_srs_of(0); }
TILESIM_INLINE void clr_ups_of() { set_ups_of(0); }

namespace tilesim {

/// Holds a mode for a scope, as the _conf intrinsics do.
template <unsigned (*get)(), void (*set)(unsigned)>
class ScopedMode {
 public:
  TILESIM_INLINE explicit ScopedMode(unsigned mode) : saved_(get()) { set(mode); }
  TILESIM_INLINE ~ScopedMode() { set(saved_); }
  ScopedMode(const ScopedMode&) = delete;
  ScopedMode& operator=(const ScopedMode&) = delete;

 private:
  unsigned saved_;
};
using ScopedRounding = ScopedMode<get_rnd, set_rnd>;
using ScopedSaturation = ScopedMode<get_satmode, set_satmode>;

}  // namespace tilesim
