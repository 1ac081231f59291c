// Each mac waits for the one before, because both write the same accumulator. Two accumulators take
// turns, and are added at the end.
//
// Arguments: in:random:4096 in:random:4096 out:y.npy:32
#include <aie_api/aie.hpp>

// The dot products of 32 interleaved channels.
constexpr unsigned length = 128, lanes = 32, scale_bits = 8;

extern "C" void before(const int16* restrict a, const int16* restrict b, int32* restrict y) {
  auto sum = aie::zeros<acc64, lanes>();
  for (unsigned i = 0; i < length; ++i, a += lanes, b += lanes) {
    sum = aie::mac(sum, aie::load_v<lanes>(a), aie::load_v<lanes>(b));
  }
  aie::store_v(y, sum.to_vector<int32>(scale_bits));
}

extern "C" void after(const int16* restrict a, const int16* restrict b, int32* restrict y) {
  auto even = aie::zeros<acc64, lanes>(), odd = even;
  for (unsigned i = 0; i < length; i += 2, a += 2 * lanes, b += 2 * lanes) {
    even = aie::mac(even, aie::load_v<lanes>(a), aie::load_v<lanes>(b));
    odd = aie::mac(odd, aie::load_v<lanes>(a + lanes), aie::load_v<lanes>(b + lanes));
  }
  aie::store_v(y, aie::add(even, odd).to_vector<int32>(scale_bits));
}
