// z = x * y in float, on a machine that multiplies only bfloat16. aie::mul would take nine products
// of limbs; the three smallest are below the result's last bit, so this takes six.
#include <aie_api/aie.hpp>

constexpr unsigned lanes = 16;
using Limb = aie::vector<bfloat16, lanes>;

// The value is high + middle + low. Each residual is taken by msc, which keeps more than a
// subtract.
struct Limbs {
  Limb high, middle, low;

  explicit Limbs(const aie::vector<float, lanes>& value) {
    aie::accum<accfloat, lanes> rest(value);
    high = rest.to_vector<bfloat16>();
    rest = aie::msc(rest, high, bfloat16(1));
    middle = rest.to_vector<bfloat16>();
    low = aie::msc(rest, middle, bfloat16(1)).to_vector<bfloat16>();
  }
};

extern "C" void limb_multiply(const float* restrict x, const float* restrict y, float* restrict z,
                              unsigned count) {
  const auto rounding = aie::swap_rounding(aie::rounding_mode::conv_even);
  event0();
  for (unsigned i = 0; i < count; i += lanes) {
    const Limbs a(aie::load_v<lanes>(x + i)), b(aie::load_v<lanes>(y + i));
    auto sum = aie::mul(a.low, b.high);
    sum = aie::mac(sum, a.middle, b.middle);
    sum = aie::mac(sum, a.high, b.low);
    sum = aie::mac(sum, a.middle, b.high);
    sum = aie::mac(sum, a.high, b.middle);
    sum = aie::mac(sum, a.high, b.high);
    aie::store_v(z + i, sum.to_vector<float>());
  }
  event1();
  aie::set_rounding(rounding);
}
