// This body only rearranges, so it is best left to a DMA. Where it must stay in the core, a shuffle
// of 512 bits costs what one of 128 does.
//
// Arguments: in:random:1024 out:y.npy:1024
#include <aie_api/aie.hpp>

constexpr unsigned pairs = 512;

// Transposes a matrix of two columns.
template <unsigned lanes>
static void transpose(const uint32* restrict x, uint32* restrict y) {
  for (unsigned i = 0; i < pairs; i += lanes, x += 2 * lanes, y += lanes) {
    const auto [left, right] =
        aie::interleave_unzip(aie::load_v<lanes>(x), aie::load_v<lanes>(x + lanes), 1);
    aie::store_v(y, left);
    aie::store_v(y + pairs, right);
  }
}

extern "C" void before(const uint32* x, uint32* y) { transpose<4>(x, y); }
extern "C" void after(const uint32* x, uint32* y) { transpose<16>(x, y); }
