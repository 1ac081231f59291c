// A device's stream pointer is off by what the FIFO holds, and ours is not. So each operation hands
// the kernel a pointer that warns, and the next one takes it back. The warning is then dead code
// unless something else uses the pointer.
#pragma once

#include "../../quirks.h"
#include "../../types.h"

namespace tilesim::floating {

/// A default argument that tells a kernel's call from a header's. aie_api never lets its pointers
/// out, and a watch on them would only disturb its schedules.
struct Caller {
  consteval Caller(const char* file = __builtin_FILE()) {
    for (; *file; ++file) {
      is_kernel &= __builtin_strncmp(file, "/aie_api/", 9) != 0 &&
                   __builtin_strncmp(file, "/tilesim/intrinsics/", 20) != 0;
    }
  }

  bool is_kernel = true;
};

TILESIM_INLINE void start_watch(const void* p, fifo_state_t& state, Caller caller) {
  if (!caller.is_kernel) return;
  state.lent_pointer = state.own_pointer = p;
  state.is_watched = true;
}

/// Spans one operation. The watch ends where the compiler cannot prove that the pointer came back
/// as it was lent.
template <class P>
class Watch {
 public:
  TILESIM_INLINE Watch(P& p, fifo_state_t& state, Caller caller)
      : p_(p), state_(state), caller_(caller) {
    if (!caller.is_kernel) return;
    state.is_watched &= is_proved((const void*)p == state.lent_pointer);
    if (is_proved(state.is_watched)) p = (__remove_pointer(P)*)state.own_pointer;
  }
  TILESIM_INLINE ~Watch() {
    if (!caller_.is_kernel) return;
    state_.own_pointer = (const void*)p_;
    if (is_proved(state_.is_watched))
      p_ = (__remove_pointer(P)*)warn_if(state_.pos != 0, used_apart, state_.own_pointer);
    state_.lent_pointer = (const void*)p_;
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

 private:
  static constexpr Surprise used_apart{
      "assumed-semantics",
      "this stream's pointer is used afterwards, when a device's is off by what the FIFO holds",
      "step in the pop itself, flush first, or make a pointer from the buffer's address"};

  static TILESIM_INLINE bool is_proved(bool fact) { return __builtin_constant_p(fact) && fact; }

  P& p_;
  fifo_state_t& state_;
  Caller caller_;
};

}  // namespace tilesim::floating
