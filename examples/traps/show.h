// What the trap kernels share. Each has a `trap` that falls in, and a `repair` that does not.
#pragma once

#include <aie_api/aie.hpp>

// Hides a constant from the optimiser, which would fold it by IEEE's rules and not the machine's.
template <class T>
T opaque(T value) {
  volatile T hidden = value;
  return hidden;
}

inline void show(const int32* words) {
  printf("%d %d %d %d\n", words[0], words[1], words[2], words[3]);
}
inline void show(float value) { printf("%.9g\n", value); }
