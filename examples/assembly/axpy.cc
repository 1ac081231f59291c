// The twin of axpy_aie2.s and axpy_aie2p.s: z = alpha x + y, rounded to the nearest bfloat16.
#include <aie_api/aie.hpp>

extern "C" void axpy(const bfloat16* restrict x, const bfloat16* restrict y, bfloat16* restrict z,
                     bfloat16 alpha, unsigned count) {
  constexpr unsigned lanes = __AIE_ARCH__ == 20 ? 16 : 32;
  const auto callers_mode = aie::swap_rounding(aie::rounding_mode::conv_even);
  const auto alphas = aie::broadcast<bfloat16, lanes>(alpha);
  for (unsigned at = 0; at < count; at += lanes) {
    const aie::accum<accfloat, lanes> sum(aie::load_v<lanes>(y + at));
    aie::store_v(z + at, aie::mac(sum, aie::load_v<lanes>(x + at), alphas).to_vector<bfloat16>());
  }
  aie::set_rounding(callers_mode);
}
