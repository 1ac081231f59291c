// On AIE2P a bfloat16 mac writes a whole accumulator of 64 lanes, however few are wanted. Stepping
// 64 lanes halves the multiplies.
//
// Arguments: in:random:4096 in:random:4096 out:z.npy:4096 0.75 0.25
#include <aie_api/aie.hpp>

constexpr unsigned count = 4096;

// z = a * x + b * y.
template <unsigned lanes>
static void blend(const bfloat16* restrict x, const bfloat16* restrict y, bfloat16* restrict z,
                  bfloat16 a, bfloat16 b) {
  for (unsigned i = 0; i < count; i += lanes, x += lanes, y += lanes, z += lanes) {
    const auto sum = aie::mac(aie::mul(aie::load_v<lanes>(x), a), aie::load_v<lanes>(y), b);
    aie::store_v(z, sum.template to_vector<bfloat16>());
  }
}

extern "C" void before(const bfloat16* x, const bfloat16* y, bfloat16* z, bfloat16 a, bfloat16 b) {
  blend<32>(x, y, z, a, b);
}

extern "C" void after(const bfloat16* x, const bfloat16* y, bfloat16* z, bfloat16 a, bfloat16 b) {
  blend<64>(x, y, z, a, b);
}
