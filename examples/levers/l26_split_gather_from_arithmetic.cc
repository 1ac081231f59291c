// A gather may read anything, so it waits for the store of the trip before, and arithmetic between
// the two lengthens every trip. In a pass of its own that arithmetic overlaps, at its full width.
//
// Arguments: in:random:1024 out:y.npy:1024
#include "tanh_table.h"

// SiLU, as h + h * tanh(h) where h is x / 2.
constexpr unsigned count = 1024;

template <unsigned width>
static aie::vector<bfloat16, width> half_of(const bfloat16* x) {
  return aie::mul(aie::load_v<width>(x), bfloat16(0.5f)).template to_vector<bfloat16>();
}

template <unsigned width>
static aie::vector<bfloat16, width> silu(const aie::vector<bfloat16, width>& half,
                                         const aie::vector<bfloat16, width>& tanh) {
  return aie::mac(aie::accum<accfloat, width>(half), half, tanh).template to_vector<bfloat16>();
}

extern "C" void before(const bfloat16* restrict x, bfloat16* restrict y) {
  for (unsigned i = 0; i < count; i += lanes, x += lanes, y += lanes) {
    const Vector half = half_of<lanes>(x);
    aie::store_v(y, silu(half, table_tanh(half)));
  }
}

static void gather_pass(const bfloat16* restrict x, bfloat16* restrict y) {
  for (unsigned i = 0; i < count; i += lanes, x += lanes, y += lanes) {
    aie::store_v(y, table_tanh(half_of<lanes>(x)));
  }
}

extern "C" void after(const bfloat16* restrict x, bfloat16* restrict y) {
  gather_pass(x, y);
  auto tanh = aie::cbegin_vector<32>(y);
  auto result = aie::begin_vector<32>(y);
  // The first pipeliner makes each load wait for the last store. This leaves the loop to the
  // second.
#pragma clang loop pipeline_initiation_interval(1)
  for (unsigned i = 0; i < count; i += 32, x += 32) *result++ = silu(half_of<32>(x), *tanh++);
}
