// A trip is one chain of load, multiply, narrow, max and store, and most of its bundles only wait.
// Four vectors in one body fill those bundles with each other's work.
//
// Arguments: in:random:1024 out:y.npy:1024 1024 0.125
#include <aie_api/aie.hpp>

constexpr unsigned lanes = 32;

static void leaky_relu(const bfloat16* x, bfloat16* y, bfloat16 slope) {
  const auto value = aie::load_v<lanes>(x);
  aie::store_v(y, aie::max(value, aie::mul(value, slope).to_vector<bfloat16>()));
}

extern "C" void before(const bfloat16* restrict x, bfloat16* restrict y, unsigned count,
                       bfloat16 slope) {
  for (unsigned left = count / lanes; left != 0; --left, x += lanes, y += lanes) {
    leaky_relu(x, y, slope);
  }
}

extern "C" void after(const bfloat16* restrict x, bfloat16* restrict y, unsigned count,
                      bfloat16 slope) {
#pragma clang loop unroll_count(4)
  for (unsigned left = count / lanes; left != 0; --left, x += lanes, y += lanes) {
    leaky_relu(x, y, slope);
  }
}
