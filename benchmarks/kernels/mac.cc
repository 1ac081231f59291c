// y = a * b + c, over 4096 bfloat16 factors and float sums.
#include <aie_api/aie.hpp>

extern "C" void mac(const bfloat16* restrict a, const bfloat16* restrict b, const float* restrict c,
                    float* restrict y) {
  constexpr unsigned count = 4096, lanes = 16;
  for (unsigned i = 0; i < count; i += lanes) {
    const aie::accum<accfloat, lanes> sum(aie::load_v<lanes>(c + i));
    const auto result = aie::mac(sum, aie::load_v<lanes>(a + i), aie::load_v<lanes>(b + i));
    aie::store_v(y + i, result.to_vector<float>());
  }
}
