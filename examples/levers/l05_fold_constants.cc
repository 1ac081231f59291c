// The sigmoid is (tanh(x / 2) + 1) / 2. Adding and then halving is two trips through the
// accumulator and back; one mac on an accumulator that holds 0.5 gives the same words.
//
// Arguments: in:random:1024 out:y.npy:1024
#include <aie_api/aie.hpp>

constexpr unsigned count = 1024, lanes = 32;

static aie::vector<bfloat16, lanes> tanh_of_half(const bfloat16* x) {
  return aie::tanh<bfloat16>(aie::mul(aie::load_v<lanes>(x), bfloat16(0.5f)).to_vector<float>());
}

extern "C" void before(const bfloat16* restrict x, bfloat16* restrict y) {
  for (unsigned i = 0; i < count; i += lanes, x += lanes, y += lanes) {
    const auto raised = aie::add(tanh_of_half(x), bfloat16(1));
    aie::store_v(y, aie::mul(raised, bfloat16(0.5f)).to_vector<bfloat16>());
  }
}

extern "C" void after(const bfloat16* restrict x, bfloat16* restrict y) {
  const aie::accum<accfloat, lanes> half(aie::broadcast<float, lanes>(0.5f));
  for (unsigned i = 0; i < count; i += lanes, x += lanes, y += lanes) {
    aie::store_v(y, aie::mac(half, tanh_of_half(x), bfloat16(0.5f)).to_vector<bfloat16>());
  }
}
