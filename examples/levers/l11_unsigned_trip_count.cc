// Peano makes a signed remainder a call of __modsi3, even by a power of two. Taken unsigned, the
// trip count is one shift, and what is left over is one mask.
//
// Arguments: in:random:288 in:random:288 out:z.npy:288 2.5 288
#include <aie_api/aie.hpp>

constexpr int narrow = 16, wide = 4 * narrow;

template <int lanes>
static void axpy(const bfloat16* x, const bfloat16* y, bfloat16* z, bfloat16 a) {
  const aie::accum<accfloat, lanes> start(aie::load_v<lanes>(y));
  aie::store_v(z, aie::mac(start, aie::load_v<lanes>(x), a).template to_vector<bfloat16>());
}

template <class Count>
static void whole(const bfloat16* x, const bfloat16* y, bfloat16* z, bfloat16 a, Count count) {
  const Count steps = count / narrow;
  for (Count i = 0; i < steps / 4; ++i, x += wide, y += wide, z += wide) axpy<wide>(x, y, z, a);
  for (Count i = 0; i < steps % 4; ++i, x += narrow, y += narrow, z += narrow)
    axpy<narrow>(x, y, z, a);
}

extern "C" void before(const bfloat16* restrict x, const bfloat16* restrict y, bfloat16* restrict z,
                       bfloat16 a, int count) {
  whole<int>(x, y, z, a, count);
}

extern "C" void after(const bfloat16* restrict x, const bfloat16* restrict y, bfloat16* restrict z,
                      bfloat16 a, int count) {
  whole<unsigned>(x, y, z, a, count);
}
