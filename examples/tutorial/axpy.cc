#include <aie_api/aie.hpp>

extern "C" void axpy(const bfloat16* x, const bfloat16* y, bfloat16 a, bfloat16* z) {
  for (int i = 0; i < 1024; i += 32) {
    const aie::accum<accfloat, 32> start(aie::load_v<32>(y + i));
    aie::store_v(z + i, aie::mac(start, aie::load_v<32>(x + i), a).to_vector<bfloat16>());
  }
}
