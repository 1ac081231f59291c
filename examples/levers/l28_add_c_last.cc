// An int32 tile of C takes four loads, and a chain that starts from it waits for them all. A chain
// that starts with mul runs while C loads, and the add at its end folds into the last mac.
//
// Arguments: in:random:2048 in:random:2048 inout:random:4096:c.npy
#include <aie_api/aie.hpp>

// C += A * B in 8 x 8 tiles, 2 x 2 at a time. A's lie by rows, and B's by columns.
using Mmul = aie::mmul<8, 8, 8, int8, int8>;
constexpr unsigned rows = 8, depth = 4, columns = 8, tile = 64;
constexpr unsigned strip = depth * tile, below = columns * tile;

template <bool c_first>
[[gnu::always_inline]] static inline void accumulate(const int8* a, const int8* b, int32* c) {
  int32* const places[] = {c, c + tile, c + below, c + below + tile};
  Mmul sums[4];  // An empty mmul begins with a mul.
  if constexpr (c_first) {
#pragma clang loop unroll(full)
    for (unsigned i = 0; i < 4; ++i) sums[i] = Mmul(aie::load_v<tile>(places[i]));
  }
#pragma clang loop unroll(full)
  for (unsigned k = 0; k < strip; k += tile) {
#pragma clang loop unroll(full)
    for (unsigned i = 0; i < 4; ++i) {
      sums[i].mac(aie::load_v<tile>(a + i / 2 * strip + k),
                  aie::load_v<tile>(b + i % 2 * strip + k));
    }
  }
  if constexpr (!c_first) {
#pragma clang loop unroll(full)
    for (unsigned i = 0; i < 4; ++i)
      sums[i] = aie::add(sums[i].to_accum(), aie::load_v<tile>(places[i]));
  }
#pragma clang loop unroll(full)
  for (unsigned i = 0; i < 4; ++i) aie::store_v(places[i], sums[i].to_vector<int32>());
}

template <bool c_first>
static void multiply(const int8* restrict a, const int8* restrict b, int32* restrict c) {
  for (unsigned row = 0; row < rows; row += 2, a += 2 * strip, c += below) {
    const int8* right = b;
    for (unsigned column = 0; column < columns; column += 2, right += 2 * strip, c += 2 * tile) {
      accumulate<c_first>(a, right, c);
    }
  }
}

extern "C" void before(const int8* a, const int8* b, int32* c) { multiply<true>(a, b, c); }
extern "C" void after(const int8* a, const int8* b, int32* c) { multiply<false>(a, b, c); }
