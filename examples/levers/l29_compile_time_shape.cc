// With its shape known only at run time, the kernel keeps a fallback and cannot count its trips.
// Given the shape as a macro, the fallback folds away and the loops are pipelined.
//
// Arguments: in:random:4096 in:random:4096 out:z.npy:4096 4 1024
#include <aie_api/aie.hpp>

#ifndef ROWS
#define ROWS 4
#endif
#ifndef WIDTH
#define WIDTH 1024
#endif

constexpr unsigned lanes = 64;

// A skip connection: row r of z is (x + (r + 1) * y) / 8.
[[gnu::always_inline]] static inline void add_skip(const int8* restrict x, const int8* restrict y,
                                                   int8* restrict z, unsigned rows,
                                                   unsigned width) {
  const auto rounding = aie::swap_rounding(aie::rounding_mode::floor);
  for (unsigned row = 0; row < rows; ++row) {
    const auto weight = static_cast<int8>(row + 1);
    if (width % lanes != 0) {
      for (unsigned i = 0; i < width; ++i) *z++ = (*x++ + weight * *y++) >> 3;
      continue;
    }
    for (unsigned i = 0; i < width / lanes; ++i, x += lanes, y += lanes, z += lanes) {
      const aie::accum<acc32, lanes> start(aie::load_v<lanes>(x));
      aie::store_v(z, aie::mac(start, aie::load_v<lanes>(y), weight).to_vector<int8>(3));
    }
  }
  aie::set_rounding(rounding);
}

extern "C" void before(const int8* x, const int8* y, int8* z, unsigned rows, unsigned width) {
  add_skip(x, y, z, rows, width);
}

extern "C" void after(const int8* x, const int8* y, int8* z, unsigned /*rows*/,
                      unsigned /*width*/) {
  add_skip(x, y, z, ROWS, WIDTH);
}
