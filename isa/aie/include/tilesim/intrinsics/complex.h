// Arithmetic on complex vectors. Peano declares it and gives it no body, so a kernel that reaches
// any is refused by name, where Peano's would fail to link.
#pragma once

#include "compatibility.h"

namespace tilesim::complex {

template <class T, class... Types>
concept OneOf = (__is_same(T, Types) || ...);

#if __AIE_ARCH__ == 20
template <class T>
concept FloatFactor = OneOf<T, v8cfloat, v16cfloat, v16cbfloat16>;
#else
template <class T>
concept FloatFactor = false;
#endif

template <class T>
concept Factor = FloatFactor<T> || OneOf<T, v8cint16, v16cint16, v32cint16, v8cint32, v16cint32>;

template <bool condition, class Then, class Else>
struct Choice {
  using type = Else;
};
template <class Then, class Else>
struct Choice<true, Then, Else> {
  using type = Then;
};

/// The result of an elem_8, and on AIE2 of an elem_8_2.
template <class... Arguments>
#if __AIE_ARCH__ == 20
using Product = typename Choice<(FloatFactor<Arguments> || ...), v8caccfloat, v8cacc64>::type;
#else
using Product = typename Choice<(OneOf<Arguments, v16cint16> || ...), v16cacc64, v8cacc64>::type;
#endif

}  // namespace tilesim::complex

// NOLINTBEGIN(bugprone-macro-parentheses)
// The labels are for the refusal, since these signatures do not demangle.
#define TILESIM_PRODUCT(name, Acc)                       \
  template <class... Arguments>                          \
    requires(tilesim::complex::Factor<Arguments> || ...) \
  Acc name(Arguments...) asm(#name);
#define TILESIM_BY_FACTORS tilesim::complex::Product<Arguments...>
#define TILESIM_FOUR(mode, Acc)       \
  TILESIM_PRODUCT(mul_##mode, Acc)    \
  TILESIM_PRODUCT(negmul_##mode, Acc) \
  TILESIM_PRODUCT(mac_##mode, Acc)    \
  TILESIM_PRODUCT(msc_##mode, Acc)
#define TILESIM_SIX(mode, Acc)        \
  TILESIM_FOUR(mode, Acc)             \
  TILESIM_PRODUCT(addmac_##mode, Acc) \
  TILESIM_PRODUCT(addmsc_##mode, Acc)
#define TILESIM_TEN(mode, Acc)        \
  TILESIM_SIX(mode, Acc)              \
  TILESIM_PRODUCT(negmac_##mode, Acc) \
  TILESIM_PRODUCT(negmsc_##mode, Acc) \
  TILESIM_PRODUCT(submac_##mode, Acc) \
  TILESIM_PRODUCT(submsc_##mode, Acc)
#define TILESIM_AND_CONF(FORMS, mode, Acc) FORMS(mode, Acc) FORMS(mode##_conf, Acc)
#define TILESIM_CONJUGATES(FORMS, mode, Acc) \
  FORMS(mode##_cc, Acc) FORMS(mode##_cn, Acc) FORMS(mode##_nc, Acc)

#define TILESIM_SUM(Acc, name, ...) \
  Acc name(Acc, Acc);               \
  Acc name##_conf(Acc, Acc, int, __VA_ARGS__);
#define TILESIM_SUMS(Acc, ...)       \
  TILESIM_SUM(Acc, add, __VA_ARGS__) \
  TILESIM_SUM(Acc, sub, __VA_ARGS__) \
  Acc neg(Acc);                      \
  Acc neg_conf(Acc, __VA_ARGS__);
#define TILESIM_ADDER(V)    \
  V add(V, V) asm("add");   \
  V sub(V, V) asm("sub");   \
  V neg(V) asm("neg");      \
  V band(V, V) asm("band"); \
  V bor(V, V) asm("bor");   \
  V bxor(V, V) asm("bxor"); \
  V bneg(V) asm("bneg");    \
  V sel(V, V, unsigned) asm("sel");
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_ADDER(v16cint16)
TILESIM_ADDER(v8cint32)

#if __AIE_ARCH__ == 20

TILESIM_AND_CONF(TILESIM_TEN, elem_8, TILESIM_BY_FACTORS)
TILESIM_AND_CONF(TILESIM_TEN, elem_8_2, TILESIM_BY_FACTORS)
TILESIM_AND_CONF(TILESIM_SIX, 2x8_8x2, v4caccfloat)
TILESIM_CONJUGATES(TILESIM_TEN, elem_8, v8cacc64)
TILESIM_CONJUGATES(TILESIM_TEN, elem_8_2, v8cacc64)

#define TILESIM_ACCURACY(level)                      \
  TILESIM_FOUR(elem_8_accuracy_##level, v8caccfloat) \
  TILESIM_PRODUCT(mul_2x8_8x2_accuracy_##level, v4caccfloat)
TILESIM_ACCURACY(safe)
TILESIM_ACCURACY(fast)
TILESIM_ACCURACY(low)
#undef TILESIM_ACCURACY

#define TILESIM_AIE2_SUMS(Acc, ...) \
  TILESIM_SUMS(Acc, __VA_ARGS__) TILESIM_SUM(Acc, negadd, __VA_ARGS__)
TILESIM_AIE2_SUMS(v8cacc64, int, int, int)
TILESIM_AIE2_SUMS(v4caccfloat, int, int)
TILESIM_AIE2_SUMS(v8caccfloat, int, int)
TILESIM_AIE2_SUMS(v16caccfloat, int, int)
#undef TILESIM_AIE2_SUMS
v8cacc64 clr16c();
v8cacc64 broadcast_zero_to_v8cacc64();

#else

TILESIM_AND_CONF(TILESIM_SIX, elem_8, TILESIM_BY_FACTORS)
TILESIM_AND_CONF(TILESIM_SIX, elem_8_2, v8cacc64)
TILESIM_AND_CONF(TILESIM_SIX, elem_16, v16cacc64)
TILESIM_AND_CONF(TILESIM_SIX, elem_16_2, v16cacc64)
TILESIM_CONJUGATES(TILESIM_SIX, elem_8, TILESIM_BY_FACTORS)
TILESIM_CONJUGATES(TILESIM_SIX, elem_8_2, v16cacc64)
TILESIM_CONJUGATES(TILESIM_FOUR, elem_16, v16cacc64)

TILESIM_SUMS(v16cacc64, int, int, int)
v16cacc64 clr32c();
v16cacc64 broadcast_zero_to_v16cacc64();

#endif
#undef TILESIM_PRODUCT
#undef TILESIM_BY_FACTORS
#undef TILESIM_FOUR
#undef TILESIM_SIX
#undef TILESIM_TEN
#undef TILESIM_AND_CONF
#undef TILESIM_CONJUGATES
#undef TILESIM_SUM
#undef TILESIM_SUMS
#undef TILESIM_ADDER
