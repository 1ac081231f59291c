// The tuned loop was written for AIE2 and fenced off, so AIE2P runs the portable one. Nothing in it
// is particular to AIE2: taking the fence away is the whole change.
//
// Arguments: in:random:1024 in:random:1024 out:z.npy:1024
#include <aie_api/aie.hpp>

constexpr unsigned count = 1024;

inline void portable_add(const bfloat16* x, const bfloat16* y, bfloat16* z) {
  for (unsigned i = 0; i < count; i += 16) {
    aie::store_v(z + i, aie::add(aie::load_v<16>(x + i), aie::load_v<16>(y + i)));
  }
}

inline void tuned_add(const bfloat16* restrict x, const bfloat16* restrict y,
                      bfloat16* restrict z) {
#pragma clang loop unroll(disable)
  for (unsigned i = 0; i < count; i += 32, x += 32, y += 32, z += 32) {
    aie::store_v(z, aie::add(aie::load_v<32>(x), aie::load_v<32>(y)));
  }
}

extern "C" void before(const bfloat16* x, const bfloat16* y, bfloat16* z) {
#if __AIE_ARCH__ == 20
  tuned_add(x, y, z);
#else
  portable_add(x, y, z);
#endif
}

extern "C" void after(const bfloat16* x, const bfloat16* y, bfloat16* z) { tuned_add(x, y, z); }
