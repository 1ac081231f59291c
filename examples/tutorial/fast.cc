#include <aie_api/aie.hpp>

extern "C" void axpy(const bfloat16* restrict x, const bfloat16* restrict y, bfloat16 a,
                     bfloat16* restrict z) {
  const auto mode = aie::swap_rounding(aie::rounding_mode::conv_even);
  for (int i = 0; i < 1024; i += 32, x += 32, y += 32, z += 32) {
    // y is 32-byte aligned, which is enough for a load of half the width.
    const aie::accum<accfloat, 32> start(aie::concat(aie::load_v<16>(y), aie::load_v<16>(y + 16)));
    aie::store_v(z, aie::mac(start, aie::load_v<32>(x), a).to_vector<bfloat16>());
  }
  aie::set_rounding(mode);
}
