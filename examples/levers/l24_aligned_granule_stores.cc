// An unaligned store reads back the granule that the one before has just written, so trips cannot
// overlap. Storing whole granules, each led by the tail of the last block, breaks that chain.
//
// Arguments: in:random:2048 inout:random:2112:y.npy 8
#include <aie_api/aie.hpp>

constexpr unsigned blocks = 64, lanes = 32;

static aie::vector<int8, lanes> relu(const int8* x) {
  return aie::max(aie::load_v<lanes>(x), int8{0});
}

extern "C" void before(const int8* restrict x, int8* restrict y, unsigned offset) {
  y += offset;
  for (unsigned i = 0; i < blocks; ++i, x += lanes, y += lanes) aie::store_unaligned_v(y, relu(x));
}

extern "C" void after(const int8* restrict x, int8* restrict y, unsigned offset) {
  const unsigned skew = offset % lanes;
  y += offset - skew;
  auto previous = aie::shuffle_down_rotate(aie::load_v<lanes>(y), skew);
  for (unsigned i = 0; i < blocks; ++i, x += lanes, y += lanes) {
    const auto block = relu(x);
    aie::store_v(y, aie::shuffle_up_fill(block, previous, skew));
    previous = block;
  }
  const auto rest = aie::shuffle_down(aie::load_v<lanes>(y), skew);
  aie::store_v(y, aie::shuffle_up_fill(rest, previous, skew));
}
