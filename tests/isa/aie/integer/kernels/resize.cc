#include "checks.h"

namespace {

long long clamped(long long value, long long lowest, long long highest) {
  return value < lowest ? lowest : value > highest ? highest : value;
}

int shifts() {
  const auto narrow = a.as<v32acc32>();
  const auto wide = a.as<v16acc64>();
  EXPECT_LANES(32, ssrs(narrow, 3)[i] == static_cast<int8>(element(a, 32, true, i) >> 3));
  EXPECT_LANES(32,
               srs_to_v32uint16(narrow, 9)[i] == static_cast<uint16>(element(a, 32, true, i) >> 9));
  EXPECT_LANES(16, lsrs(wide, 20)[i] == static_cast<int32>(element(a, 64, true, i) >> 20));

  EXPECT_LANES(32, lsrs_conf(narrow, 15, 3, rnd_pos_inf)[i] ==
                       clamped((element(a, 32, true, i) + 16384LL) >> 15, -32767, 32767));
  EXPECT_LANES(16, ussrs_conf(wide, 46, 1, rnd_floor)[i] ==
                       clamped(element(a, 64, true, i) >> 46, 0, 65535));
  EXPECT(get_satmode() == 0 && get_rnd() == rnd_floor);

  set_sat();
  EXPECT_LANES(32, static_cast<uint8>(ssrs(narrow, 22, zero)[i]) ==
                       clamped(element(a, 32, true, i) >> 22, 0, 255));
  clr_sat();

  keep(sups(b.as<v32int8>(), 4));
  EXPECT_LANES(32, element(out, 32, true, i) == element(b, 8, true, i) * 16);
  keep(lups(b.as<v16uint32>(), 8));
  EXPECT_LANES(16, element(out, 64, true, i) == element(b, 32, false, i) * 256);
  keep(ups_to_v16acc32(b.as<v16int16>(), 1, zero));
  EXPECT_LANES(16, element(out, 32, true, i) == element(b, 16, false, i) * 2);
#if __AIE_ARCH__ == 21
  EXPECT_LANES(64, ssrs(sups(b.as<v64int8>(), 5), 5)[i] == element(b, 8, true, i));
#endif
  return 0;
}

int packs() {
  EXPECT_LANES(32, pack(a.as<v32int16>())[i] == static_cast<int8>(element(a, 16, true, i)));
  EXPECT_LANES(32, unpack(a.as<v32uint8>())[i] == a.at[i]);
  EXPECT_LANES(32,
               unpack(a.as<v32uint8>(), true)[i] == static_cast<uint16>(element(a, 8, true, i)));
  EXPECT_LANES(64, unpack(a.as<v64int4>())[i] == element(a, 4, true, i));
  set_sat();
  keep(pack(a.as<v64int8>()));
  clr_sat();
  EXPECT_LANES(64, element(out, 4, true, i) == clamped(element(a, 8, true, i), -8, 7));
  return 0;
}

}  // namespace

int first_failure() { return first_of(shifts(), packs()); }
