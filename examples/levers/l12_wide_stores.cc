// A byte store reads its word, merges and writes it back, and keeps other accesses away meanwhile.
// Both ends are aligned here, so the same blocks can move as 32-bit words.
//
// Arguments: in:random:1152 out:y.npy:1152
#include <aie_api/aie.hpp>

// Transposes a 4 x 4 grid of bfp16 tiles.
constexpr unsigned side = 4, tile_bytes = 72;

template <class Word>
static void transpose_tiles(const Word* restrict x, Word* restrict y) {
  constexpr unsigned words = tile_bytes / sizeof(Word);
  for (unsigned tile = 0; tile < side * side; ++tile) {
    const Word* from = x + (tile % side * side + tile / side) * words;
    for (unsigned i = 0; i < words; ++i) *y++ = *from++;
  }
}

extern "C" void before(const uint8* x, uint8* y) { transpose_tiles(x, y); }

extern "C" void after(const uint8* x, uint8* y) {
  transpose_tiles(reinterpret_cast<const uint32*>(x), reinterpret_cast<uint32*>(y));
}
