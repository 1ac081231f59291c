// The scalar unit cannot convert or divide floats, so each row pays for two runtime calls, and a
// loop with a call is not pipelined. aie::to_float and aie::inv are single instructions.
//
// Arguments: in:random:2048 in:random:32 out:y.npy:2048
#include <aie_api/aie.hpp>

// Each row of sums is divided by one more than its count.
constexpr unsigned rows = 32, lanes = 64;

extern "C" void before(const bfloat16* restrict x, const uint8* restrict counts,
                       bfloat16* restrict y) {
  for (unsigned row = 0; row < rows; ++row, x += lanes, y += lanes) {
    const bfloat16 scale = 1.0f / static_cast<float>(counts[row] + 1);
    aie::store_v(y, aie::mul(aie::load_v<lanes>(x), scale).to_vector<bfloat16>());
  }
}

extern "C" void after(const bfloat16* restrict x, const uint8* restrict counts,
                      bfloat16* restrict y) {
  for (unsigned row = 0; row < rows; ++row, x += lanes, y += lanes) {
    const bfloat16 scale = aie::inv(aie::to_float(counts[row] + 1));
    aie::store_v(y, aie::mul(aie::load_v<lanes>(x), scale).to_vector<bfloat16>());
  }
}
