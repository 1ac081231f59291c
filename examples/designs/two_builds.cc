// Built once for each core of two_builds.mlir, with that core's STEP.
#include <aie_api/aie.hpp>

#ifndef STEP
#define STEP 1
#endif

template <unsigned Lanes>
void add_step(const int32_t* __restrict x, int32_t* __restrict y, int count) {
  for (int i = 0; i < count; i += Lanes)
    aie::store_v(y + i, aie::add(aie::load_v<Lanes>(x + i), STEP));
}

extern "C" void step(const int32_t* x, int32_t* y) { add_step<16>(x, y, 256); }
