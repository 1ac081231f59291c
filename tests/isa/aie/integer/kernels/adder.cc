#include "checks.h"

namespace {

template <class V, class Mask>
int integers() {
  constexpr int count = tilesim::lanes_of<V>;
  using Lane = tilesim::LaneOf<V>;
  using Unsigned = tilesim::BitsOf<Lane>;
  const V x = a.as<V>();
  // Some lanes are equal, and one is zero.
  const V y = upd_elem(sel(b.as<V>(), x, 0x0F0F), 5, 0);
  const auto chosen = c.as<Mask>();
  const auto bit = [](Mask mask, int lane) -> bool { return mask >> lane & 1; };
  const auto wrapped = [](long long value) { return static_cast<Lane>(value); };
  const auto wide = [](long long value) { return value; };

  EXPECT_LANES(count, add(x, y)[i] == wrapped(wide(x[i]) + y[i]));
  EXPECT_LANES(count, sub(x, y)[i] == wrapped(wide(x[i]) - y[i]));
  EXPECT_LANES(count, neg(x)[i] == wrapped(-wide(x[i])));
  EXPECT_LANES(count, abs(x)[i] == wrapped(__builtin_llabs(wide(x[i]))));
  EXPECT_LANES(count, addsub(x, y, chosen)[i] == (bit(chosen, i) ? sub(x, y) : add(x, y))[i]);
  EXPECT_LANES(count, sel(x, y, chosen)[i] == (bit(chosen, i) ? y[i] : x[i]));
  EXPECT_LANES(count, bxor(band(x, y), bor(x, bneg(y)))[i] == Lane((x[i] & y[i]) ^ (x[i] | ~y[i])));

  EXPECT_LANES(count, bit(lt(x, y), i) == (x[i] < y[i]) && bit(le(x, y), i) == (x[i] <= y[i]));
  EXPECT_LANES(count, bit(gt(x, y), i) == (x[i] > y[i]) && bit(ge(x, y), i) == (x[i] >= y[i]));
  EXPECT_LANES(count, bit(eq(x, y), i) == (x[i] == y[i]) && bit(ne(x, y), i) == (x[i] != y[i]));
  EXPECT_LANES(count, bit(ltz(y), i) == (wide(y[i]) < 0) && bit(gtz(y), i) == (y[i] > 0));
  EXPECT_LANES(count, bit(lt(x, y, zero), i) == (Unsigned(x[i]) < Unsigned(y[i])));

  Mask mask = 0;
  EXPECT_LANES(count, max_lt(x, y, mask)[i] == (x[i] < y[i] ? y[i] : x[i]) && mask == lt(x, y));
  EXPECT_LANES(count, min_ge(x, y, mask)[i] == (x[i] < y[i] ? x[i] : y[i]) && mask == ge(x, y));
  EXPECT_LANES(count, maxdiff_lt(x, y, mask)[i] == sub(max(x, y), y)[i] && mask == lt(x, y));
  EXPECT_LANES(count, sub_lt(x, y, mask)[i] == sub(x, y)[i] && mask == lt(x, y));
  EXPECT_LANES(count, sub_ge(x, y, mask)[i] == sub(x, y)[i] && mask == ge(x, y));
  EXPECT_LANES(count, abs_gtz(y, mask)[i] == abs(y)[i] && mask == gtz(y));
  EXPECT_LANES(count, bneg_ltz(y, mask)[i] == Lane(~y[i]) && mask == ltz(y));
  return 0;
}

int bfloats() {
  // -1, -0, +0 and 2, against -0, +0, +0 and 1.
  const auto x = (v32bfloat16)v32uint16{0xBF80, 0x8000, 0, 0x4000};
  const auto y = (v32bfloat16)v32uint16{0x8000, 0, 0, 0x3F80};
  EXPECT(lt(x, y) == 0b0011 && gt(x, y) == 0b1000 && ne(x, y) == 0b1011 && eq(x, y) == ~0b1011U);
  EXPECT(ltz(x) == 0b0001 && gtz(x) == 0b1000 && eqz(x) == ~0b1011U);
  unsigned mask = 0;
  EXPECT(eq(max_lt(x, y, mask), sel(x, y, 0b0011)) == ~0U && mask == 0b0011);
  EXPECT(eq(min_ge(x, y, mask), sel(x, y, 0b1000)) == ~0U && mask == ~0b0011U);
  EXPECT(((v32uint16)abs(x))[0] == 0x3F80);
  return 0;
}

int scalars() {
  EXPECT(clb(zero + 0U) == 32 && clb(zero + 255) == 24 && clb(zero - 256) == 24);
  EXPECT(clb(zero + 1ULL) == 63 && clb(zero - 2LL) == 63);
  EXPECT(select(zero == 0, 3, 4) == 3);
  return 0;
}

}  // namespace

int first_failure() {
  using Long = unsigned long long;
  return first_of(integers<v64int8, Long>(), integers<v64uint8, Long>(),
                  integers<v32int16, unsigned>(), integers<v32uint16, unsigned>(),
                  integers<v16int32, unsigned>(), integers<v16uint32, unsigned>(), bfloats(),
                  scalars());
}
