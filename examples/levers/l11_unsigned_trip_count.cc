// Peano makes a signed division a call of __divsi3, even by a power of two. The same trip count
// taken unsigned is one shift.
//
// Arguments: in:random:1024 in:random:1024 out:z.npy:1024 2.5 1024
#include <aie_api/aie.hpp>

constexpr int lanes = 64;

static void axpy(const bfloat16* x, const bfloat16* y, bfloat16* z, bfloat16 a) {
  const aie::accum<accfloat, lanes> start(aie::load_v<lanes>(y));
  aie::store_v(z, aie::mac(start, aie::load_v<lanes>(x), a).to_vector<bfloat16>());
}

extern "C" void before(const bfloat16* restrict x, const bfloat16* restrict y, bfloat16* restrict z,
                       bfloat16 a, int count) {
  for (int i = 0; i < count / lanes; ++i, x += lanes, y += lanes, z += lanes) axpy(x, y, z, a);
}

extern "C" void after(const bfloat16* restrict x, const bfloat16* restrict y, bfloat16* restrict z,
                      bfloat16 a, int count) {
  const unsigned trips = static_cast<unsigned>(count) / lanes;
  for (unsigned i = 0; i < trips; ++i, x += lanes, y += lanes, z += lanes) axpy(x, y, z, a);
}
