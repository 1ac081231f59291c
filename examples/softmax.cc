// Softmax of 256 logits, which are first rounded to bfloat16. Each result is within 2%,
// or is below 1e-27. It needs no native exp2, which AIE2 lacks and AIE2P gets up to 6% too high.
#include <aie_api/aie.hpp>

constexpr unsigned count = 256;
constexpr unsigned lanes = 16;
using Vector = aie::vector<bfloat16, lanes>;
using Accumulator = aie::accum<accfloat, lanes>;

static Accumulator accumulator(float value) {
  return Accumulator(aie::broadcast<float, lanes>(value));
}

// 2^t is 2^n * 2^f, for the integer n nearest to t. It holds for t from -126 to 127.
static Vector power_of_two(const Accumulator& t) {
  // At 1.5 * 2^23 a float's last bit is worth 1, so adding that leaves n in the low bits.
  const auto magic = aie::broadcast<float, lanes>(0x1.8p23f);
  const Accumulator shifted = aie::add(t, magic);
  const Vector n = aie::sub(shifted, magic).to_vector<bfloat16>();
  const Vector f = aie::msc(t, n, bfloat16(1)).to_vector<bfloat16>();

  Vector series = aie::mac(accumulator(0.2426f), f, bfloat16(0.0558f)).to_vector<bfloat16>();
  series = aie::mac(accumulator(0.6931f), f, series).to_vector<bfloat16>();
  const auto bits = aie::mac(accumulator(1), f, series).to_vector<float>().cast_to<int32>();
  const auto n_bits = aie::bit_and(0x1FF, shifted.to_vector<float>().cast_to<int32>());
  const auto scaled = aie::add(bits, aie::upshift(n_bits, 23));
  return Accumulator(scaled.cast_to<float>()).to_vector<bfloat16>();
}

extern "C" void softmax(const float* restrict logits, float* restrict probabilities) {
  const auto rounding = aie::swap_rounding(aie::rounding_mode::conv_even);
  alignas(aie::vector_decl_align) bfloat16 row[count];
  event0();

  Vector tops = aie::broadcast<bfloat16, lanes>(bfloat16(-3e38f));
  for (unsigned i = 0; i < count; i += lanes) {
    const Vector x = Accumulator(aie::load_v<lanes>(logits + i)).to_vector<bfloat16>();
    aie::store_v(row + i, x);
    tops = aie::max(tops, x);
  }
  const Vector top = aie::broadcast<bfloat16, lanes>(aie::reduce_max(tops));

  // log2(e) takes two bfloat16 limbs, or its error would grow with the logit.
  const bfloat16 log2e_high = 1.4453125f, log2e_low = -0.0026174591f;
  const Accumulator offset = aie::msc(aie::negmul(top, log2e_high), top, log2e_low);
  const Vector lowest = aie::sub(top, bfloat16(64));  // Keeps the powers in range.
  Accumulator sums = accumulator(0);
  for (unsigned i = 0; i < count; i += lanes) {
    const Vector x = aie::max(aie::load_v<lanes>(row + i), lowest);
    const Vector power = power_of_two(aie::mac(aie::mac(offset, x, log2e_high), x, log2e_low));
    aie::store_v(row + i, power);
    sums = aie::add(sums, power);
  }

  const bfloat16 scale = 1 / aie::reduce_add(sums.to_vector<float>());
  for (unsigned i = 0; i < count; i += lanes) {
    aie::store_v(probabilities + i,
                 aie::mul(aie::load_v<lanes>(row + i), scale).to_vector<float>());
  }
  event1();
  aie::set_rounding(rounding);
}
