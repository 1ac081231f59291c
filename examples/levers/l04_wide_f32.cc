// An emulated f32 multiply of 16 lanes runs the same instructions as one of 32, with half of each
// register idle. Stepping 32 lanes halves the trips.
//
// Arguments: in:random:512 out:y.npy:512
#include <aie_api/aie.hpp>

constexpr unsigned count = 512;

// 2^x near zero, as a quadratic.
template <unsigned lanes>
static void power_of_two(const float* restrict x, float* restrict y) {
  for (unsigned i = 0; i < count; i += lanes, x += lanes, y += lanes) {
    const auto t = aie::load_v<lanes>(x);
    const auto slope = aie::add(aie::mul(t, 0.2402f).template to_vector<float>(), 0.6931f);
    aie::store_v(y, aie::add(aie::mul(t, slope).template to_vector<float>(), 1.0f));
  }
}

extern "C" void before(const float* restrict x, float* restrict y) { power_of_two<16>(x, y); }
extern "C" void after(const float* restrict x, float* restrict y) { power_of_two<32>(x, y); }
