// Peano makes a signed remainder a call of __modsi3, even by a power of two. Taken unsigned, the
// trip count is one shift, and what is left over is one mask.
//
// Arguments: in:random:288 in:random:288 out:z.npy:288 2.5 288
#include <aie_api/aie.hpp>

constexpr int wide = 64, narrow = 16;

template <int lanes>
static void axpy(const bfloat16* x, const bfloat16* y, bfloat16* z, bfloat16 a) {
  const aie::accum<accfloat, lanes> start(aie::load_v<lanes>(y));
  aie::store_v(z, aie::mac(start, aie::load_v<lanes>(x), a).template to_vector<bfloat16>());
}

extern "C" void before(const bfloat16* restrict x, const bfloat16* restrict y, bfloat16* restrict z,
                       bfloat16 a, int count) {
  for (int i = 0; i < count / wide; ++i, x += wide, y += wide, z += wide) axpy<wide>(x, y, z, a);
  for (int i = 0; i < count % wide; i += narrow) axpy<narrow>(x + i, y + i, z + i, a);
}

extern "C" void after(const bfloat16* restrict x, const bfloat16* restrict y, bfloat16* restrict z,
                      bfloat16 a, int count) {
  const unsigned size = count;
  for (unsigned i = 0; i < size / wide; ++i, x += wide, y += wide, z += wide)
    axpy<wide>(x, y, z, a);
  for (unsigned i = 0; i < size % wide; i += narrow) axpy<narrow>(x + i, y + i, z + i, a);
}
