#include <aie_api/aie.hpp>

constexpr int channels = 64, lanes = 32;

extern "C" void fold(const int16_t* __restrict row, int16_t* __restrict running) {
  for (int i = 0; i < channels; i += lanes) {
    aie::store_v(running + i,
                 aie::max(aie::load_v<lanes>(running + i), aie::load_v<lanes>(row + i)));
  }
}

extern "C" void hand_over(int16_t* __restrict running, int16_t* __restrict peaks) {
  for (int i = 0; i < channels; i += lanes) {
    aie::store_v(peaks + i, aie::load_v<lanes>(running + i));
#ifndef STALE
    // The repair. Without it the first dispatch is right, and each later one inherits its peaks.
    aie::store_v(running + i, aie::broadcast<int16_t, lanes>(INT16_MIN));
#endif
  }
}
