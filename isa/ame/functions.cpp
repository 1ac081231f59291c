#include "isa/ame/functions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tilesim::ame::functions {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64 &&
              std::numeric_limits<long double>::max_exponent > widest_scale);

constexpr Real one{.significand = 1};
constexpr Real invalid_result{.kind = Real::invalid_nan};

long double to_host(const Real& x) {
  const long double magnitude = std::ldexp(static_cast<long double>(x.significand), x.exponent);
  return x.negative ? -magnitude : magnitude;
}

enum class Side { towards_zero, away_from_zero };

/// An irrational result, just to one side of the host's estimate. It must not look exact, and near
/// a limit, as in tanh(100), the side decides a directed rounding.
Real beside(long double estimate, Side side = Side::towards_zero) {
  int exponent = 0;
  const auto significand =
      static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(estimate), &exponent), 64));
  const Bits doubled = Bits{significand} << 1;
  return {side == Side::towards_zero ? doubled - 1 : doubled + 1, exponent - 65, estimate < 0};
}

}  // namespace

Real reciprocal(const Real& x, const Arithmetic& result) {
  ieee::Environment environment;
  const Real quotient = ieee::quotient(one, x, environment);
  result.raise(environment.flags);
  return quotient;
}

Real square_root(const Real& x, const Arithmetic&) { return ieee::square_root(x); }

Real reciprocal_square_root(const Real& x, const Arithmetic& result) {
  if (x.is_nan() || x.is_zero()) return reciprocal(x, result);
  return x.negative ? invalid_result : ieee::square_root(reciprocal(x, result));
}

Real exp2(const Real& x, const Arithmetic&) {
  if (x.kind == Real::infinite && x.negative) return {};
  if (x.kind != Real::finite) return x;
  const long double power = std::clamp<long double>(to_host(x), -widest_scale, widest_scale);
  if (power == std::floor(power)) return one.scaled(static_cast<int>(power));
  return beside(std::exp2(power), x.negative ? Side::towards_zero : Side::away_from_zero);
}

Real log2(const Real& x, const Arithmetic& result) {
  if (x.is_nan()) return x;
  if (x.is_zero()) return reciprocal(-x.magnitude(), result);
  if (x.negative) return invalid_result;
  if (x.kind == Real::infinite) return x;
  const bool power_of_two = (x.significand & (x.significand - 1)) == 0;
  return power_of_two ? ieee::from_integer(x.top() - 1, 32, true) : beside(std::log2(to_host(x)));
}

Real sin(const Real& x, const Arithmetic&) {
  if (x.is_nan() || x.is_zero()) return x;
  return x.kind == Real::infinite ? invalid_result : beside(std::sin(to_host(x)));
}

Real cos(const Real& x, const Arithmetic&) {
  if (x.is_nan()) return x;
  if (x.is_zero()) return one;
  return x.kind == Real::infinite ? invalid_result : beside(std::cos(to_host(x)));
}

Real tanh(const Real& x, const Arithmetic&) {
  if (x.is_nan() || x.is_zero()) return x;
  if (x.kind == Real::infinite) return x.negative ? -one : one;
  return beside(std::tanh(to_host(x)));
}

}  // namespace tilesim::ame::functions
