// An f32 vector multiply is emulated: both factors are cut into three bfloat16 limbs, for nine
// products. The gate is a bfloat16 already, so only x needs cutting, and three products do.
//
// Arguments: in:random:1024 in:random:1024 out:y.npy:1024
#include <aie_api/aie.hpp>

constexpr unsigned count = 1024, lanes = 32;
using Accumulator = aie::accum<accfloat, lanes>;

extern "C" void before(const float* restrict x, const bfloat16* restrict gates,
                       bfloat16* restrict y) {
  for (unsigned i = 0; i < count; i += lanes, x += lanes, gates += lanes, y += lanes) {
    const auto gate = Accumulator(aie::load_v<lanes>(gates)).to_vector<float>();
    aie::store_v(y, aie::mul(aie::load_v<lanes>(x), gate).to_vector<bfloat16>());
  }
}

extern "C" void after(const float* restrict x, const bfloat16* restrict gates,
                      bfloat16* restrict y) {
  for (unsigned i = 0; i < count; i += lanes, x += lanes, gates += lanes, y += lanes) {
    Accumulator rest(aie::load_v<lanes>(x));
    const auto high = rest.to_vector<bfloat16>();
    rest = aie::msc(rest, high, bfloat16(1));
    const auto middle = rest.to_vector<bfloat16>();
    const auto low = aie::msc(rest, middle, bfloat16(1)).to_vector<bfloat16>();

    const auto gate = aie::load_v<lanes>(gates);
    const auto product = aie::mac(aie::mac(aie::mul(high, gate), middle, gate), low, gate);
    aie::store_v(y, product.to_vector<bfloat16>());
  }
}
