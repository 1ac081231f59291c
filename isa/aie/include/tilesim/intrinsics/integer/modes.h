// The core's control and status registers.
#pragma once

#include "../../defines.h"
#include "native.h"

using crrnd_t = unsigned;
using crsat_t = unsigned;

TILESIM_INLINE unsigned get_rnd() { return tilesim::op::get_rounding<unsigned>(); }
TILESIM_INLINE void set_rnd(unsigned mode) { tilesim::op::set_rounding(mode); }

TILESIM_INLINE unsigned get_satmode() { return tilesim::op::get_saturation<unsigned>(); }
TILESIM_INLINE unsigned get_sat() { return get_satmode(); }
#if __AIE_ARCH__ == 21
TILESIM_INLINE unsigned get_symsat() { return get_satmode(); }
#endif
TILESIM_INLINE void set_satmode(unsigned mode) { tilesim::op::set_saturation(mode); }
TILESIM_INLINE void clr_sat() { set_satmode(0); }
TILESIM_INLINE void set_sat() { set_satmode(1); }
TILESIM_INLINE void set_symsat() { set_satmode(3); }

// Exception flags, and the masks that choose which of them raise an event. None is modelled.
#define TILESIM_REGISTER(name)                                                         \
  TILESIM_INLINE unsigned get_##name() { return tilesim::op::get_status<unsigned>(); } \
  TILESIM_INLINE void set_##name(unsigned bits) { tilesim::op::set_status(bits); }
#define TILESIM_FLAG(name)                            \
  TILESIM_REGISTER(name)                              \
  TILESIM_INLINE void set_##name() { set_##name(1); } \
  TILESIM_INLINE void clr_##name() { set_##name(0); }
TILESIM_REGISTER(fpmulmac_mask)
TILESIM_REGISTER(fp2int_mask)
TILESIM_REGISTER(fp2bf_mask)
TILESIM_REGISTER(fpmulmac_flags)
TILESIM_REGISTER(fp2int_flags)
TILESIM_REGISTER(fpf2f_flags)
TILESIM_FLAG(srs_of)
TILESIM_FLAG(ups_of)
TILESIM_FLAG(sparse_of)
#if __AIE_ARCH__ == 20
TILESIM_FLAG(compr_uf)
#else
TILESIM_REGISTER(fp2bfp_mask)
TILESIM_REGISTER(nlf_mask)
TILESIM_REGISTER(fx2fl_mask)
TILESIM_REGISTER(fl2fx_mask)
TILESIM_REGISTER(fpf2bfp_flags)
TILESIM_FLAG(fifo_st_of)
TILESIM_FLAG(fifo_ld_uf)
TILESIM_FLAG(nlf)
TILESIM_FLAG(fx2fl)
TILESIM_FLAG(fl2fx)
#endif
#undef TILESIM_FLAG
#undef TILESIM_REGISTER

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
