// An int32 tile of C takes four loads, and a chain that starts from it waits for them all. A chain
// that starts with mul runs while C loads, and the add at its end folds into the last mac.
//
// Arguments: in:random:2048 in:random:2048 inout:random:4096:c.npy
#include <aie_api/aie.hpp>

// C += A * B in 8 x 8 tiles, 2 x 2 at a time. A's lie by rows, and B's by columns.
using Mmul = aie::mmul<8, 8, 8, int8, int8>;
constexpr unsigned rows = 8, depth = 4, columns = 8, tile = 64;

template <bool c_first>
[[gnu::always_inline]] static inline void accumulate(const int8* row, const int8* column,
                                                     int32* c) {
  const Mmul old(aie::load_v<tile>(c));
  Mmul sum = c_first ? old : Mmul();  // An empty mmul begins with a mul.
#pragma clang loop unroll(full)
  for (unsigned k = 0; k < depth; ++k) {
    sum.mac(aie::load_v<tile>(row + k * tile), aie::load_v<tile>(column + k * tile));
  }
  if (!c_first) sum = aie::add(old.to_accum(), sum.to_accum());
  aie::store_v(c, sum.to_vector<int32>());
}

template <bool c_first>
static void multiply(const int8* restrict a, const int8* restrict b, int32* restrict c) {
  constexpr unsigned strip = depth * tile, below = columns * tile;
  for (unsigned row = 0; row < rows; row += 2, a += 2 * strip, c += below) {
    const int8* right = b;
    for (unsigned column = 0; column < columns; column += 2, right += 2 * strip, c += 2 * tile) {
      accumulate<c_first>(a, right, c);
      accumulate<c_first>(a, right + strip, c + tile);
      accumulate<c_first>(a + strip, right, c + below);
      accumulate<c_first>(a + strip, right + strip, c + below + tile);
    }
  }
}

extern "C" void before(const int8* a, const int8* b, int32* c) { multiply<true>(a, b, c); }
extern "C" void after(const int8* a, const int8* b, int32* c) { multiply<false>(a, b, c); }
