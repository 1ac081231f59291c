#include "checks.h"

namespace {

/// Whether bytes [first, first + count) of `result` are those of `source` from `from` on.
template <class V>
bool holds(V result, int first, int count, const Bytes& source, int from) {
  keep(result);
  for (int i = 0; i < count; ++i) {
    if (out.at[first + i] != source.at[from + i]) return false;
  }
  return true;
}

template <class V>
bool repeats(V result, int size, int from) {
  for (int first = 0; first < 64; first += size) {
    if (!holds(result, first, size, a, from)) return false;
  }
  return true;
}

/// Converts as aie::vector does.
struct Wrapper {
  v32int16 lanes;
  operator v32int16() const { return lanes; }
};

int parts() {
  const int one = zero + 1;
  EXPECT(holds(extract_v16bfloat16(a.as<v64bfloat16>(), 3), 0, 32, a, 96));
  EXPECT(holds(extract_v8int16(Wrapper{a.as<v32int16>()}, one), 0, 16, a, 16));
  EXPECT(holds(extract_v8acc64(a.as<v16acc64>(), one), 0, 64, a, 64));
  EXPECT(holds(extract_v4int16(a.as<v32int16>(), 5), 0, 8, a, 40));
  EXPECT(holds(extract_v4int4(a.as<v128int4>(), one), 0, 2, a, 2));
  EXPECT(holds(set_v32accfloat(one, a.as<v8accfloat>()), 32, 32, a, 0));

  const v32float patched = insert(a.as<v32float>(), 2 * one, b.as<v8float>());
  EXPECT(holds(patched, 0, 64, a, 0) && holds(patched, 64, 32, b, 0));
  EXPECT(holds(patched, 96, 32, a, 96));
  const v128int4 whole = concat(a.as<v32int4>(), b.as<v32int4>(), c.as<v32int4>(), d.as<v32int4>());
  EXPECT(holds(whole, 0, 16, a, 0) && holds(whole, 16, 16, b, 0) && holds(whole, 48, 16, d, 0));

  const v32bfloat16 moved = upd_elem(a.as<v32bfloat16>(), one, ext_elem(b.as<v32bfloat16>(), 7));
  EXPECT(holds(moved, 0, 2, a, 0) && holds(moved, 2, 2, b, 14) && holds(moved, 4, 60, a, 4));
#if __AIE_ARCH__ == 21
  const v64bfp16ebs8 block = insert(insert(v64bfp16ebs8{}, one, 0x01020304), a.as<v64int8>());
  EXPECT(holds(extract_data(block), 0, 64, a, 0) && block.exponent[4] == 4);
  EXPECT(extract_exponent(block, 0) == 0 && extract_exponent(block, one) == 0x01020304);
#endif
  EXPECT(extract_elem(a.as<v64int8>(), 63) == static_cast<int8>(a.at[63]));
  EXPECT(extract_uint32(insert(5ULL, one, 7U), 1) == 7);
  return 0;
}

int broadcasts() {
  EXPECT(repeats(broadcast_u8(a.at[3]), 1, 3));
  EXPECT(repeats(broadcast_to_v32bfloat16(ext_elem(a.as<v32bfloat16>(), 2)), 2, 4));
  EXPECT(repeats(broadcast_to_v16accfloat(extract_elem(a.as<v16float>(), 2)), 4, 8));
  EXPECT(repeats(broadcast_to_v64int8(extract_v8int8(a.as<v64int8>(), 1)), 8, 8));
  EXPECT(repeats(broadcast_elem(a.as<v32int16>(), zero + 9), 2, 18));
  EXPECT(((v32uint16)broadcast_one_to_v32bfloat16())[31] == 0x3F80);
#if __AIE_ARCH__ == 20
  EXPECT(repeats(broadcast_to_v16int32(a.as<unsigned long long>(1)), 8, 8));
#else
  EXPECT(repeats(broadcast_elem_128(a.as<v16int32>(), 3), 16, 48));
#endif
  return 0;
}

int permutes() {
  const auto x = a.as<v32int16>();
  const auto y = b.as<v32int16>();
  EXPECT_LANES(32, shift(x, y, 5)[i] == (i < 27 ? x[i + 5] : y[i - 27]));
  EXPECT_LANES(16, shuffle(x, y, T16_32x2_hi)[i] == x[2 * i + 1]);
  EXPECT(holds(shift_bytes(Wrapper{x}, Wrapper{y}, zero + 61), 3, 61, b, 0));
  EXPECT_LANES(32, shiftl_elem(x, -3)[i] == (i < 31 ? x[i + 1] : -3));
  EXPECT_LANES(32, shiftr_elem(x, -3)[i] == (i > 0 ? x[i - 1] : -3));
  EXPECT_LANES(32, shuffle(x, y, INTLV_hi_16o32)[i] == (i % 2 ? y : x)[16 + i / 2]);
  EXPECT_LANES(32, shuffle(x, y, DINTLV_lo_16o32)[i] == (i < 16 ? x : y)[2 * i % 32]);
  EXPECT_LANES(32, shuffle(x, T16_8x4)[i] == x[i % 8 * 4 + i / 8]);
  return 0;
}

int walks() {
  const int16* const start = reinterpret_cast<const int16*>(a.at);
  dims_2d_t plane = dims_2d_from_steps(3, 10, 1);
  const int16* at = start;
  for (int step = 0; step < 12; ++step, at = add_2d_ptr(at, plane)) {
    EXPECT(at - start == step % 3 * 10 + step / 3);
  }

  dims_3d_t block = dims_3d_from_steps(2, 40, 3, 8, 2);
  at = start;
  for (int step = 0; step < 24; ++step, at = add_3d_byte(at, block)) {
    EXPECT(*at == *byte_incr(start, step % 2 * 40 + step / 2 % 3 * 8 + step / 6 * 2));
  }
  return 0;
}

}  // namespace

int first_failure() { return first_of(parts(), broadcasts(), permutes(), walks()); }
