// Each mac waits for the one before, because both write the same accumulator. Two accumulators take
// turns, and are added at the end.
//
// Arguments: in:random:8192 in:random:8192 out:y.npy:64
#include <aie_api/aie.hpp>

// The dot products of 64 interleaved channels.
constexpr unsigned length = 128, lanes = 64;

extern "C" void before(const int8* restrict a, const int8* restrict b, int32* restrict y) {
  auto sum = aie::zeros<acc32, lanes>();
  for (unsigned i = 0; i < length; ++i, a += lanes, b += lanes) {
    sum = aie::mac(sum, aie::load_v<lanes>(a), aie::load_v<lanes>(b));
  }
  aie::store_v(y, sum.to_vector<int32>());
}

extern "C" void after(const int8* restrict a, const int8* restrict b, int32* restrict y) {
  auto even = aie::zeros<acc32, lanes>(), odd = even;
  for (unsigned i = 0; i < length; i += 2, a += 2 * lanes, b += 2 * lanes) {
    even = aie::mac(even, aie::load_v<lanes>(a), aie::load_v<lanes>(b));
    odd = aie::mac(odd, aie::load_v<lanes>(a + lanes), aie::load_v<lanes>(b + lanes));
  }
  aie::store_v(y, aie::add(even, odd).to_vector<int32>());
}
