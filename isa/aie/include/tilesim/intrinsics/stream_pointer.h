// A stream's pointer is at the word that memory moves next, and so is off from the next item by
// what the FIFO holds. The compiler cancels each `point` against the `next_byte` that follows it.
#pragma once

#include "../machine.h"

namespace tilesim::stream {

/// Which way the pointer is off.
inline constexpr int loads = 1, stores = -1;

TILESIM_INLINE char* next_byte(const void* p, int held, int direction) {
  return op::stream_next_byte<char*>(p, held, direction);
}

template <class P>
TILESIM_INLINE void point(P& p, const char* next_byte, int held, int direction) {
  p = (__remove_pointer(P)*)op::stream_pointer<char*>(next_byte, held, direction);
}

/// What the FIFO held when it last moved this pointer.
TILESIM_INLINE int held_at(const void* p) { return op::stream_held<int>(p); }

}  // namespace tilesim::stream
