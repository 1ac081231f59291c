// The vector adder and its comparisons. Results wrap; the saturation mode plays no part.
#include <bit>
#include <functional>

#include "isa/aie/functions.hpp"
#include "isa/aie/integer/lanes.hpp"

namespace tilesim::aie::op {
namespace {

using namespace integer;

template <class Lane, class Function>
void map_as(Register& result, In a, In b, Function function) {
  auto x = read<Lane>(a);
  const auto y = read<Lane>(b);
  for (unsigned i = 0; i < x.size(); ++i) x[i] = static_cast<Lane>(function(x[i], y[i]));
  write(result, x);
}

template <class Lane, class Predicate>
std::uint64_t mask_as(In a, In b, Predicate holds) {
  const auto x = read<Lane>(a);
  const auto y = read<Lane>(b);
  std::uint64_t bits = 0;
  for (unsigned i = 0; i < x.size(); ++i) bits |= std::uint64_t{holds(x[i], y[i])} << i;
  return bits;
}

template <class Function>
void map(Register& result, In a, In b, bool is_signed, Function function) {
  with_lane_type(a, is_signed, [&]<class Lane>(Lane) { map_as<Lane>(result, a, b, function); });
}

template <class Predicate>
void compare(Register& mask, In a, In b, bool is_signed, Predicate holds) {
  with_lane_type(a, is_signed, [&]<class Lane>(Lane) { mask.set(0, mask_as<Lane>(a, b, holds)); });
}

/// Unsigned, so that it wraps.
std::uint32_t difference(std::uint32_t x, std::uint32_t y) { return x - y; }

// bf16 is ordered by sign and magnitude, which puts -0 below +0. A NaN fails every comparison,
// so min and max keep their first operand. The xdna-emu project reports this from AIE2 silicon.

constexpr Notice nan_compared{Notice::Kind::assumed_semantics,
                              "a bf16 comparison meets a NaN; it is taken to fail, as on AIE2"};

bool is_nan(std::int16_t bits) { return (bits & 0x7FFF) > 0x7F80; }
int rank(std::int16_t bits) { return bits < 0 ? bits ^ 0x7FFF : bits; }
constexpr auto unordered = [](std::int16_t x, std::int16_t y) { return is_nan(x) || is_nan(y); };

/// The lanes that hold a NaN on a machine where its effect is unmeasured.
std::uint64_t doubtful_lanes(const Context& context, In a, In b) {
  return context.architecture == Architecture::aie2 ? 0 : mask_as<std::int16_t>(a, b, unordered);
}

template <class Order>
bool holds_bf16(std::int16_t x, std::int16_t y) {
  return !unordered(x, y) && Order{}(rank(x), rank(y));
}

template <class Order>
void replace_where(Context& context, Register& result, In a, In b) {
  for (auto nans = doubtful_lanes(context, a, b); nans != 0; nans &= nans - 1) {
    context.raise(nan_compared, std::countr_zero(nans));
  }
  map_as<std::int16_t>(result, a, b,
                       [](auto x, auto y) { return holds_bf16<Order>(x, y) ? y : x; });
}

template <class Order>
void compare_bf16(Context& context, Register& mask, In a, In b) {
  if (doubtful_lanes(context, a, b) != 0) context.raise(nan_compared, 0);
  mask.set(0, mask_as<std::int16_t>(a, b, [](auto x, auto y) { return holds_bf16<Order>(x, y); }));
}

}  // namespace

void add_or_sub(Context&, Register& result, In a, In b, std::uint64_t subtract) {
  map(result, a, b, false, [&](std::uint32_t x, std::uint32_t y) {
    const bool subtracts = subtract & 1;
    subtract >>= 1;
    return subtracts ? x - y : x + y;
  });
}

void abs(Context&, Register& result, In a, bool is_signed) {
  map(result, a, a, is_signed, [](auto x, auto) { return x > 0 ? x : difference(0, x); });
}

void bneg(Context&, Register& result, In a) {
  map_as<std::uint32_t>(result, a, a, [](auto x, auto) { return ~x; });
}

void min(Context&, Register& result, In a, In b, bool is_signed) {
  map(result, a, b, is_signed, [](auto x, auto y) { return std::min(x, y); });
}

void max(Context&, Register& result, In a, In b, bool is_signed) {
  map(result, a, b, is_signed, [](auto x, auto y) { return std::max(x, y); });
}

void maxdiff(Context&, Register& result, In a, In b, bool is_signed) {
  map(result, a, b, is_signed, [](auto x, auto y) { return x < y ? 0 : difference(x, y); });
}

void lt(Context&, Register& mask, In a, In b, bool is_signed) {
  compare(mask, a, b, is_signed, std::less{});
}

void ge(Context&, Register& mask, In a, In b, bool is_signed) {
  compare(mask, a, b, is_signed, std::greater_equal{});
}

void lt_too(Context& context, Register& mask, In a, In b, bool is_signed) {
  lt(context, mask, a, b, is_signed);
}

void ge_too(Context& context, Register& mask, In a, In b, bool is_signed) {
  ge(context, mask, a, b, is_signed);
}

void eqz(Context&, Register& mask, In a) {
  compare(mask, a, a, false, [](auto x, auto) { return x == 0; });
}

void min_bf16(Context& context, Register& result, In a, In b) {
  replace_where<std::greater_equal<>>(context, result, a, b);
}

void max_bf16(Context& context, Register& result, In a, In b) {
  replace_where<std::less<>>(context, result, a, b);
}

void lt_bf16(Context& context, Register& mask, In a, In b) {
  compare_bf16<std::less<>>(context, mask, a, b);
}

void ge_bf16(Context& context, Register& mask, In a, In b) {
  compare_bf16<std::greater_equal<>>(context, mask, a, b);
}

void lt_bf16_too(Context& context, Register& mask, In a, In b) { lt_bf16(context, mask, a, b); }
void ge_bf16_too(Context& context, Register& mask, In a, In b) { ge_bf16(context, mask, a, b); }

}  // namespace tilesim::aie::op
