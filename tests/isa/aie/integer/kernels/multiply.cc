#include "checks.h"

namespace {

enum Kind { matrix, convolution, elementwise };

/// The numbers in a mode's name, and the elements that it is given.
struct Product {
  Kind kind;
  int m, k, n, channels;
  int a_bits, b_bits;
  bool a_signed = true, b_signed = true;
};

/// The result is product * ab + first * c + second * d.
struct Weights {
  long long product = 1, first = 0, second = 0;
};

unsigned long long dot(const Product& p, int lane) {
  const int group = lane / p.channels;
  const int channel = lane % p.channels;
  unsigned long long sum = 0;
  for (int k = 0; k < p.k; ++k) {
    int left = k * p.m + lane;
    int right = left;
    if (p.kind == matrix) {
      left = (group / p.n * p.k + k) * p.channels + channel;
      right = (k * p.n + group % p.n) * p.channels + channel;
    } else if (p.kind == convolution) {
      left = lane + k * p.channels;
      right = k * p.channels + channel;
    }
    sum += static_cast<unsigned long long>(element(a, p.a_bits, p.a_signed, left)) *
           element(b, p.b_bits, p.b_signed, right);
  }
  return sum;
}

__attribute__((noinline)) bool kept_matches(const Product& p, Weights weights, int bits) {
  for (int lane = 0; lane < p.m * p.n * p.channels; ++lane) {
    const auto at = [&](const Bytes& from) -> unsigned long long {
      return element(from, bits, true, lane);
    };
    const auto want =
        weights.product * dot(p, lane) + weights.first * at(c) + weights.second * at(d);
    if ((want - at(out)) << (64 - bits) != 0) return false;
  }
  return true;
}

template <class Acc>
bool is(Acc result, const Product& p, Weights weights = {}) {
  keep(result);
  return kept_matches(p, weights, 8 * sizeof result[0]);
}

}  // namespace

#define A(type) a.as<type>()
#define B(type) b.as<type>()
#define A_PAIR(type) a.as<type>(0), a.as<type>(1)
#define B_PAIR(type) b.as<type>(0), b.as<type>(1)

// clang-format off
#if __AIE_ARCH__ == 20
using Acc32 = v32acc32;
using Acc64 = v16acc64;

static int modes() {
  EXPECT(is(mul_4x16_16x8(A(v64uint8), B(v128int4)), {matrix, 4, 16, 8, 1, 8, 4, false}));
  EXPECT(is(mul_4x8_8x8(A(v64int8), B(v64uint8)), {matrix, 4, 8, 8, 1, 8, 8, true, false}));
  EXPECT(is(mul_4x4_4x8(A(v32int16), B(v64int8)), {matrix, 4, 4, 8, 1, 16, 8}));
  EXPECT(is(mul_4x4_4x4_2ch(A(v32int16), B(v64int8)), {matrix, 4, 4, 4, 2, 16, 8}));
  EXPECT(is(mul_4x2_2x8(A(v32int16), B(v32int16)), {matrix, 4, 2, 8, 1, 16, 16}));
  EXPECT(is(mul_2x8_8x8(A(v32int16), B(v64int8)), {matrix, 2, 8, 8, 1, 16, 8}));
  EXPECT(is(mul_4x8_8x4(A(v32int16), B(v64int8)), {matrix, 4, 8, 4, 1, 16, 8}));
  EXPECT(is(mul_2x4_4x8(A(v32int16), B(v32int16)), {matrix, 2, 4, 8, 1, 16, 16}));
  EXPECT(is(mul_4x4_4x4(A(v32int16), B(v32int16)), {matrix, 4, 4, 4, 1, 16, 16}));
  EXPECT(is(mul_4x2_2x4(A(v16uint32), B(v32int16)), {matrix, 4, 2, 4, 1, 32, 16, false}));
  EXPECT(is(mul_elem_32_2(A(v64int8), B(v64int8)), {elementwise, 32, 2, 1, 1, 8, 8}));
  EXPECT(is(mul_conv_32x8(A(v64int8), B(v64int8)), {convolution, 32, 8, 1, 1, 8, 8}));
  EXPECT(is(mul_conv_8x8_4ch(A(v64int8), B(v64int8)), {convolution, 8, 8, 1, 4, 8, 8}));
  EXPECT(is(mul_conv_4x4_8ch(A(v64int8), B(v64int8)), {convolution, 4, 4, 1, 8, 8, 8}));
  EXPECT(is(mul_conv_16x4(A(v32int16), B(v32int16)), {convolution, 16, 4, 1, 1, 16, 16}));

  EXPECT(is(mul_4x2_2x4(A(v16int32), B(v16int32)), {matrix, 4, 2, 4, 1, 32, 32}));
  EXPECT(is(mul_4x4_4x4(A(v16int32), B(v32int16)), {matrix, 4, 4, 4, 1, 32, 16}));
  EXPECT(is(mul_2x4_4x8(A(v32int16), B_PAIR(v16uint32)), {matrix, 2, 4, 8, 1, 16, 32, true, false}));
  EXPECT(is(mul_4x2_2x8(A(v16int32), B(v32uint16)), {matrix, 4, 2, 8, 1, 32, 16, true, false}));
  EXPECT(is(mul_4x2_2x8(A(v32int16), B(v16int32)), {matrix, 4, 2, 8, 1, 16, 32}));

  const Product p{elementwise, 32, 1, 1, 1, 16, 16};
  EXPECT(is(negmac_elem_32(A(v32int16), B(v32int16), c.as<Acc32>()), p, {-1, -1}));
  EXPECT(is(negmsc_elem_32(A(v32int16), B(v32int16), c.as<Acc32>()), p, {1, -1}));
  EXPECT(is(submac_elem_32(A(v32int16), B(v32int16), c.as<Acc32>(), d.as<Acc32>()), p, {1, 1, -1}));
  EXPECT(is(submsc_elem_32_conf(A(v32int16), B(v32int16), c.as<Acc32>(), d.as<Acc32>(), 0, 0, 1, 1), p, {-1, -1, 1}));
  EXPECT(is(negadd(c.as<Acc64>(), d.as<Acc64>()), {elementwise, 16, 0, 1, 1, 16, 16}, {0, -1, -1}));
  return 0;
}
#else
using Acc32 = v64acc32;
using Acc64 = v32acc64;

static int modes() {
  EXPECT(is(mul_4x16_16x16(A(v64uint8), B(v256int4)), {matrix, 4, 16, 16, 1, 8, 4, false}));
  EXPECT(is(mul_8x8_8x8(A(v64int8), B(v64uint8)), {matrix, 8, 8, 8, 1, 8, 8, true, false}));
  EXPECT(is(mul_4x8_8x16(A(v64int8), B(v128uint8)), {matrix, 4, 8, 16, 1, 8, 8, true, false}));
  EXPECT(is(mul_8x4_4x8(A(v32int16), B(v64int8)), {matrix, 8, 4, 8, 1, 16, 8}));
  EXPECT(is(mul_4x8_8x8(A(v32int16), B(v64int8)), {matrix, 4, 8, 8, 1, 16, 8}));
  EXPECT(is(mul_8x2_2x8(A(v32int16), B(v32int16)), {matrix, 8, 2, 8, 1, 16, 16}));
  EXPECT(is(mul_4x4_4x8(A(v32int16), B(v32int16)), {matrix, 4, 4, 8, 1, 16, 16}));
  EXPECT(is(mul_4x2_2x8(A(v16uint32), B(v32int16)), {matrix, 4, 2, 8, 1, 32, 16, false}));
  EXPECT(is(mul_elem_64(A(v64int8), B(v64int8)), {elementwise, 64, 1, 1, 1, 8, 8}));
  EXPECT(is(mul_elem_64(A(v64int16), B(v64int16)), {elementwise, 64, 1, 1, 1, 16, 16}));
  EXPECT(is(mul_elem_64_2(A(v128int8), B(v128int8)), {elementwise, 64, 2, 1, 1, 8, 8}));
  EXPECT(is(mul_elem_32_2(A(v64int16), B(v64int16)), {elementwise, 32, 2, 1, 1, 16, 16}));
  EXPECT(is(mul_conv_64x8(A(v128int8), B(v64int8)), {convolution, 64, 8, 1, 1, 8, 8}));
  EXPECT(is(mul_conv_8x8_8ch(A(v128int8), B(v64int8)), {convolution, 8, 8, 1, 8, 8, 8}));
  EXPECT(is(mul_conv_32x4(A(v64int16), B(v32int16)), {convolution, 32, 4, 1, 1, 16, 16}));
  EXPECT(is(mul_conv_4x4_8ch(A(v64int16), B(v32int16)), {convolution, 4, 4, 1, 8, 16, 16}));

  EXPECT(is(mul_4x2_2x8(A(v32int32), B(v16int32)), {matrix, 4, 2, 8, 1, 32, 32}));
  EXPECT(is(mul_4x4_4x8(A(v16int32), B(v32int16)), {matrix, 4, 4, 8, 1, 32, 16}));
  EXPECT(is(mul_8x2_2x8(A(v32int16), B(v16uint32)), {matrix, 8, 2, 8, 1, 16, 32, true, false}));
  EXPECT(is(mul_elem_32(A_PAIR(v16int32), B_PAIR(v16int32)), {elementwise, 32, 1, 1, 1, 32, 32}));
  return 0;
}
#endif

static int forms() {
  const auto x = A(v32int16);
  const auto y = B(v32int16);
  using Acc = decltype(mul_elem_32(x, y));
  const auto first = c.as<Acc>();
  const auto second = d.as<Acc>();
  const int one = zero + 1;

  const Product p{elementwise, 32, 1, 1, 1, 16, 16};
  EXPECT(is(negmul_elem_32(x, y), p, {-1}));
  EXPECT(is(negmul_elem_32_conf(x, y, one), p));
  EXPECT(is(mac_elem_32(x, y, first), p, {1, 1}));
  EXPECT(is(msc_elem_32(x, y, first), p, {-1, 1}));
  EXPECT(is(mac_elem_32(x, zero, y, one, first), {elementwise, 32, 1, 1, 1, 16, 16, false}, {1, 1}));
  EXPECT(is(mac_elem_32_conf(x, y, first, one, 0, 0, 0), p));
  EXPECT(is(mac_elem_32_conf(x, y, first, 0, 1, 0, one), p, {1, -65536}));
  EXPECT(is(msc_elem_32_conf(x, y, first, 0, 0, 1, 0), p, {1, 1}));
  EXPECT(is(addmac_elem_32(x, y, first, second), p, {1, 1, 1}));
  EXPECT(is(addmsc_elem_32_conf(x, y, first, second, 0, 1, 0, 0, 1), p, {-1, 65536, -1}));

  const Product wide{elementwise, 32, 1, 1, 1, 32, 16};
  EXPECT(is(negmul_elem_32(A_PAIR(v16int32), y), wide, {-1}));
  EXPECT(is(msc_elem_32(A_PAIR(v16int32), y, first), wide, {-1, 1}));
  EXPECT(is(mac_elem_32_conf(A_PAIR(v16int32), y, first, 1, 1), wide, {-1, -1}));
  EXPECT(is(mac_elem_32_conf(A_PAIR(v16int32), 1, y, 1, first, zero, 0, 1), wide, {1, -1}));
  EXPECT(is(msc_elem_32_conf(A_PAIR(v16int32), y, first, 0, 0, one), wide, {-1, -1}));

  const Product pairs{elementwise, 16, 2, 1, 1, 32, 32};
  EXPECT(is(mul_elem_16_2(x, y), {elementwise, 16, 2, 1, 1, 16, 16}));
  EXPECT(is(mul_elem_16_2(A_PAIR(v16int32), B_PAIR(v16int32)), pairs));
  EXPECT(is(msc_elem_16_2_conf(A_PAIR(v16int32), B_PAIR(v16int32), c.as<v16acc64>(), zero, 0, 0), pairs, {-1, 1}));

  const Product lanes{elementwise, sizeof(Acc64) / 8, 0, 1, 1, 16, 16};
  EXPECT(is(add(c.as<Acc32>(), d.as<Acc32>()), lanes, {0, 1, 1}));
  EXPECT(is(sub(c.as<Acc64>(), d.as<Acc64>()), lanes, {0, 1, -1}));
  EXPECT(is(neg(c.as<Acc64>()), lanes, {0, -1}));
  EXPECT(is(neg_conf(c.as<Acc64>(), zero, one, 0), lanes, {0, -65536}));
  EXPECT(is(neg_conf(c.as<Acc32>(), 0, 0, one), lanes, {0, 1}));
  EXPECT(is(sub_conf(c.as<Acc64>(), d.as<Acc64>(), zero, 1, 0, one), lanes, {0, 65536, 1}));
  return 0;
}
// clang-format on

int first_failure() { return first_of(modes(), forms()); }
