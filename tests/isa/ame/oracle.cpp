#include "tests/isa/ame/oracle.hpp"

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <map>
#include <optional>

namespace tilesim::ame_test::oracle {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::cpp_int_backend<>, mp::et_off>;
using Precise = mp::cpp_bin_float_100;

// Exact numbers

/// A finite one is size * 2^exponent.
struct Number {
  Integer size = 0;
  int exponent = 0;
  bool negative = false;
  enum { finite, infinite, nan } kind = finite;
  bool cancelled = false;  ///< A zero whose sign is the rounding mode's to give.
  unsigned flags = 0;      ///< Raised on the way here.

  [[nodiscard]] bool is_zero() const { return kind == finite && size == 0; }
  [[nodiscard]] Integer in_units_of(int unit) const {
    return (size << (exponent - unit)) * (negative ? -1 : 1);
  }
};

Number not_a_number(unsigned flags) { return {.kind = Number::nan, .flags = flags}; }
Number infinity(bool negative, unsigned flags = 0) {
  return {.negative = negative, .kind = Number::infinite, .flags = flags};
}
Number whole(const Integer& value) { return {abs(value), 0, value < 0}; }
bool any_nan(const Number& a, const Number& b) {
  return a.kind == Number::nan || b.kind == Number::nan;
}

Number operator-(Number x) {
  x.negative = !x.negative;
  return x;
}

Number absolute(Number x) {
  x.negative = x.cancelled = false;
  return x;
}

Number scaled(Number x, int power) {
  x.exponent += power;
  return x;
}

Number operator+(const Number& a, const Number& b) {
  if (any_nan(a, b)) return not_a_number(a.flags | b.flags);
  if (a.kind == Number::infinite && b.kind == Number::infinite && a.negative != b.negative)
    return not_a_number(nv);
  if (a.kind == Number::infinite) return a;
  if (b.kind == Number::infinite) return b;
  if (a.is_zero() && b.is_zero() && a.negative == b.negative) return a;
  const int unit = std::min(a.exponent, b.exponent);
  Number sum = scaled(whole(a.in_units_of(unit) + b.in_units_of(unit)), unit);
  sum.cancelled = sum.is_zero();
  return sum;
}

Number operator-(const Number& a, const Number& b) { return a + -b; }

Number operator*(const Number& a, const Number& b) {
  if (any_nan(a, b)) return not_a_number(a.flags | b.flags);
  const bool negative = a.negative != b.negative;
  if (a.kind == Number::infinite || b.kind == Number::infinite)
    return a.is_zero() || b.is_zero() ? not_a_number(nv) : infinity(negative);
  return {a.size * b.size, a.exponent + b.exponent, negative};
}

/// Quotients and roots carry this many more bits, and then one that says whether any are missing.
constexpr int spare_bits = 400;

Number operator/(const Number& a, const Number& b) {
  if (any_nan(a, b)) return not_a_number(a.flags | b.flags);
  const bool negative = a.negative != b.negative;
  if ((a.is_zero() && b.is_zero()) || (a.kind == Number::infinite && b.kind == Number::infinite))
    return not_a_number(nv);
  if (a.kind == Number::infinite) return infinity(negative);
  if (b.is_zero()) return infinity(negative, dz);
  if (b.kind == Number::infinite) return {.negative = negative};
  const Integer dividend = a.size << spare_bits;
  return {dividend / b.size * 2 + (dividend % b.size != 0 ? 1 : 0),
          a.exponent - b.exponent - spare_bits - 1, negative};
}

Number root(const Number& x) {
  if (x.kind == Number::nan || x.is_zero()) return x;
  if (x.negative) return not_a_number(nv);
  if (x.kind == Number::infinite) return x;
  const int shift = spare_bits + (x.exponent & 1);
  const Integer square = x.size << shift;
  Integer floor = Integer(1) << (msb(square) / 2 + 1);
  while (floor * floor > square) floor = (floor + square / floor) / 2;
  return {floor * 2 + (floor * floor != square ? 1 : 0), (x.exponent - shift) / 2 - 1};
}

/// False if either is a NaN.
bool operator<(const Number& a, const Number& b) {
  const Number difference = a - b;
  return difference.kind != Number::nan && difference.negative && !difference.is_zero();
}

bool operator>=(const Number& a, const Number& b) { return !any_nan(a, b) && !(a < b); }

// Encodings

int bias(Type type) { return (1 << (exponent_bits(type) - 1)) - 1; }
bool has_infinity(Type type) { return type >> 21 & 1; }
Bits top_binade(Type type) { return ones(exponent_bits(type)) << fraction_bits(type); }

Number value(Element element) {
  const auto [type, bits] = element;
  const unsigned width = bits_of(type);
  const bool sign = bits >> (width - 1) & 1;
  if (!is_float(type))
    return whole(Integer(bits & ones(width)) - (Integer(sign && is_signed_integer(type)) << width));

  const int digits = fraction_bits(type);
  const Bits fraction = bits & ones(digits);
  const int field = bits >> digits & ones(exponent_bits(type));
  if (field == 2 * bias(type) + 1 && (has_infinity(type) || fraction == ones(digits))) {
    if (fraction == 0) return infinity(sign);
    return not_a_number(width > 8 && fraction >> (digits - 1) == 0 ? nv : 0);
  }
  if (field == 0) return {fraction, 1 - bias(type) - digits, sign};
  return {fraction + (Bits{1} << digits), field - bias(type) - digits, sign};
}

enum Direction { to_even, to_zero, downward, upward, ties_away, to_odd, ties_upward };

Direction direction(Type type) {
  constexpr Direction of_integers[] = {ties_upward, to_even, downward, to_odd};
  return is_float(type) ? Direction(type >> 22 & 15) : of_integers[type >> 27 & 3];
}

/// To a multiple of 2^unit. Its flags say whether that changed the number.
Number rounded(const Number& x, int unit, Direction direction) {
  if (x.exponent >= unit) return {x.size << (x.exponent - unit), unit, x.negative};
  const int shift = unit - x.exponent;
  const Integer inner = x.size >> shift;
  const Integer rest = x.size - (inner << shift);
  if (rest == 0) return {inner, unit, x.negative};

  const int past_half = rest.compare(Integer(1) << (shift - 1));
  const auto nearest = [&](bool tie) { return past_half == 0 ? tie : past_half > 0; };
  const bool odd = bit_test(inner, 0);
  const bool outward[] = {nearest(odd),  false, x.negative,          !x.negative,
                          nearest(true), !odd,  nearest(!x.negative)};
  return {outward[direction] ? inner + 1 : inner, unit, x.negative, Number::finite, false, nx};
}

Result to_float(const Number& x, Type type) {
  const int digits = fraction_bits(type), lowest = 1 - bias(type);
  const Direction way = direction(type);
  const Bits largest = has_infinity(type) ? top_binade(type) - 1 : 0x7E;
  const Bits sign = Bits{x.cancelled ? way == downward : x.negative} << (bits_of(type) - 1);
  if (x.kind == Number::nan)
    return {has_infinity(type) ? top_binade(type) | Bits{1} << (digits - 1) : 0x7F, x.flags};
  if (x.kind == Number::infinite)
    return has_infinity(type) ? Result{sign | top_binade(type), x.flags}
                              : Result{sign | largest, x.flags | of | nx};
  if (x.is_zero()) return {sign, x.flags};

  const int binade = x.exponent + static_cast<int>(msb(x.size));
  const Number unbounded = absolute(rounded(x, binade - digits, way));
  if (value({type, largest}) < unbounded) {
    const bool stays_finite = !has_infinity(type) || way == to_zero || way == to_odd ||
                              way == (x.negative ? upward : downward);
    return {sign | (stays_finite ? largest : top_binade(type)), of | nx};
  }
  if (binade < lowest) {
    const Number subnormal = rounded(x, lowest - digits, way);
    const bool underflows = subnormal.flags && unbounded < Number{1, lowest};
    return {sign | static_cast<Bits>(subnormal.size), subnormal.flags | (underflows ? uf : 0)};
  }
  const int carry = msb(unbounded.size) - digits;
  const Bits fraction = static_cast<Bits>(unbounded.size >> carry) & ones(digits);
  return {sign | Bits(binade + carry + bias(type)) << digits | fraction, unbounded.flags};
}

Result to_integer(const Number& x, Type type, bool from_float) {
  const Integer modulus = Integer(1) << bits_of(type);
  const Integer lowest = is_signed_integer(type) ? -modulus / 2 : 0;
  const Integer highest = lowest + modulus - 1;
  const auto wrapped = [&](const Integer& n) {
    return static_cast<Bits>((n % modulus + modulus) % modulus);
  };
  if (x.kind != Number::finite)
    return {wrapped(x.kind == Number::infinite && x.negative ? lowest : highest), nv};

  const Number integral = rounded(x, 0, direction(type));
  const Integer n = integral.in_units_of(0);
  if (lowest <= n && n <= highest) return {wrapped(n), from_float ? integral.flags : 0};
  const unsigned flags = from_float ? nv : 0;
  if (type & saturating) return {wrapped(n < 0 ? lowest : highest), flags | sat};
  return {wrapped(n), flags};
}

// Math functions

struct Function {
  /// Where the result is special or exact.
  std::optional<Number> (*exactly)(const Number&);
  Precise (*precisely)(const Precise&);
};

using Known = std::optional<Number>;

const std::map<std::string_view, Function> functions{
    {"mexp2",
     {[](const Number& x) -> Known {
        if (x.kind == Number::infinite) return x.negative ? Number{} : x;
        if (Number{5000} < absolute(x)) return Number{1, x.negative ? -5000 : 5000};
        const Number power = rounded(x, 0, to_zero);
        return power.flags ? Known{} : Number{1, static_cast<int>(power.in_units_of(0))};
      },
      [](const Precise& x) { return exp(x * log(Precise(2))); }}},
    {"mlog2",
     {[](const Number& x) -> Known {
        if (x.is_zero()) return infinity(true, dz);
        if (x.negative) return not_a_number(nv);
        if (x.kind == Number::infinite) return x;
        const int top = msb(x.size);
        return lsb(x.size) == msb(x.size) ? whole(x.exponent + top) : Known{};
      },
      [](const Precise& x) { return log(x) / log(Precise(2)); }}},
    {"msin",
     {[](const Number& x) {
        return x.kind == Number::infinite ? not_a_number(nv) : x.is_zero() ? x : Known{};
      },
      [](const Precise& x) { return sin(x); }}},
    {"mcos",
     {[](const Number& x) {
        return x.kind == Number::infinite ? not_a_number(nv) : x.is_zero() ? whole(1) : Known{};
      },
      [](const Precise& x) { return cos(x); }}},
    {"mtanh",
     {[](const Number& x) {
        return x.kind == Number::infinite ? Number{1, 0, x.negative} : x.is_zero() ? x : Known{};
      },
      [](const Precise& x) {
        if (abs(x) > 100) return Precise(x.sign());
        return abs(x) < 1e-30 ? x : 1 - 2 / (exp(2 * x) + 1);
      }}}};

/// The true value times 1 + nudge / 2^60.
Number evaluate(std::string_view stem, const Number& x, int nudge = 0) {
  if (x.kind == Number::nan) return x;
  const Function& function = functions.at(stem);
  if (const Known known = function.exactly(x)) return *known;
  const Precise argument = ldexp(Precise(static_cast<std::uint64_t>(x.size)), x.exponent);
  int exponent = 0;
  const Precise y = frexp(function.precisely(x.negative ? -argument : argument), &exponent);
  const Number estimate{static_cast<Integer>(ldexp(abs(y), 200)) | 1, exponent - 200, y < 0};
  return estimate + scaled(estimate * whole(nudge), -60);
}

// Formulas

Result deliver(const Number& x, Type type, bool from_float) {
  return is_float(type) ? to_float(x, type) : to_integer(x, type, from_float);
}

Result deliver(const Lane& l, const Number& x) {
  return deliver(x, l.d.type, is_float(l.a.type) || is_float(l.b.type));
}

using In = const Number&;

/// An expression in A, B and the old D, rounded once.
template <Number (*expression)(In, In, In)>
Result arithmetic(const Lane& l) {
  return deliver(l, expression(value(l.a), value(l.b), value(l.d)));
}

Number maximum(In a, In b) {
  if (any_nan(a, b)) return not_a_number(a.flags | b.flags);
  if (a.is_zero() && b.is_zero()) return a.negative ? b : a;
  return a < b ? b : a;
}

Number minimum(In a, In b) {
  if (any_nan(a, b)) return not_a_number(a.flags | b.flags);
  if (a.is_zero() && b.is_zero()) return a.negative ? a : b;
  return a < b ? a : b;
}

/// Far past where a larger power could change any result.
int power(In b) { return static_cast<int>(std::clamp<Integer>(b.in_units_of(0), -6000, 6000)); }

template <Direction way>
Result integral(const Lane& l) {
  Number x = value(l.a);
  if (x.kind == Number::finite) (x = rounded(x, 0, way)).flags = 0;
  return to_float(x, (l.d.type & ~(15U << 22)) | way << 22);
}

template <bool log_first>
Result biased_log2(const Lane& l) {
  const Result log = to_float(evaluate("mlog2", absolute(value(l.a))), l.d.type);
  const Result bias = convert(l.b, l.d.type);
  const Number x = value({l.d.type, log.bits}), y = value({l.d.type, bias.bits});
  const Result difference = to_float(log_first ? x - y : y - x, l.d.type);
  return {difference.bits, difference.flags | log.flags | bias.flags};
}

Result raw(const Lane& l, Bits bits) { return {bits & ones(bits_of(l.d.type)), 0}; }
int amount(const Lane& l) { return l.b.bits % bits_of(l.a.type); }

template <bool less>
Result choose(In a, In b, Bits yes, Bits no) {
  return {(less ? a < b : a >= b) ? yes : no, a.flags | b.flags};
}

template <bool less>
Result compare(const Lane& l) {
  return choose<less>(value(l.a), value(l.b), ones(bits_of(l.d.type)), 0);
}

template <bool less, bool keeps>
Result select(const Lane& l) {
  return choose<less>(value(l.a), {}, l.b.bits, keeps ? l.d.bits : 0);
}

using L = const Lane&;

const std::map<std::string_view, Formula> formulas{
    {"mconv", [](L l) { return convert(l.a, l.d.type); }},
    {"mabs", arithmetic<[](In a, In, In) { return absolute(a); }>},
    {"mabsdiff", arithmetic<[](In a, In b, In) { return absolute(a - b); }>},
    {"madd", arithmetic<[](In a, In b, In) { return a + b; }>},
    {"msub", arithmetic<[](In a, In b, In) { return b - a; }>},
    {"mmean", arithmetic<[](In a, In b, In) { return scaled(a + b, -1); }>},
    {"mhdiff", arithmetic<[](In a, In b, In) { return scaled(b - a, -1); }>},
    {"mmax", arithmetic<[](In a, In b, In) { return maximum(a, b); }>},
    {"mmin", arithmetic<[](In a, In b, In) { return minimum(a, b); }>},
    {"mmul", arithmetic<[](In a, In b, In) { return a * b; }>},
    {"mmulneg", arithmetic<[](In a, In b, In) { return -(a * b); }>},
    {"mmulacc", arithmetic<[](In a, In b, In d) { return d + a * b; }>},
    {"mmulaccneg", arithmetic<[](In a, In b, In d) { return d - a * b; }>},
    {"mmuladd", arithmetic<[](In a, In b, In d) { return a + b * d; }>},
    {"mmulsub", arithmetic<[](In a, In b, In d) { return a - b * d; }>},
    {"mldexp", arithmetic<[](In a, In b, In) { return scaled(a, power(b)); }>},
    {"mrdexp", arithmetic<[](In a, In b, In) { return scaled(a, -power(b)); }>},
    {"mldexpacc", arithmetic<[](In a, In b, In d) { return d + scaled(a, power(b)); }>},
    {"mrdexpacc", arithmetic<[](In a, In b, In d) { return d + scaled(a, -power(b)); }>},
    {"divide", arithmetic<[](In a, In b, In) { return a / b; }>},
    {"mrec", arithmetic<[](In a, In, In) { return whole(1) / a; }>},
    {"msqrt", arithmetic<[](In a, In, In) { return root(a); }>},
    {"mrsqrt", arithmetic<[](In a, In, In) { return whole(1) / root(a); }>},
    {"mfrintm", integral<downward>},
    {"mfrintn", integral<to_even>},
    {"mfrintp", integral<upward>},
    {"mfrintz", integral<to_zero>},
    {"mlog2sub", biased_log2<true>},
    {"msublog2", biased_log2<false>},
    {"mand", [](L l) { return raw(l, l.a.bits & l.b.bits); }},
    {"mandnot", [](L l) { return raw(l, l.a.bits & ~l.b.bits); }},
    {"mor", [](L l) { return raw(l, l.a.bits | l.b.bits); }},
    {"mornot", [](L l) { return raw(l, l.a.bits | ~l.b.bits); }},
    {"mxor", [](L l) { return raw(l, l.a.bits ^ l.b.bits); }},
    {"msll", [](L l) { return deliver(l, scaled(value(l.a), amount(l))); }},
    {"msrl", [](L l) { return deliver(l, whole(l.a.bits >> amount(l))); }},
    {"msra", [](L l) { return deliver(l, rounded(scaled(value(l.a), -amount(l)), 0, downward)); }},
    {"mcmpge", compare<false>},
    {"mcmplt", compare<true>},
    {"mselge", select<false, false>},
    {"msellt", select<true, false>},
    {"mcmovge", select<false, true>},
    {"mcmovlt", select<true, true>}};

}  // namespace

Formula formula(std::string_view stem) { return formulas.at(stem); }

Result convert(Element from, Type to) { return deliver(value(from), to, is_float(from.type)); }

std::array<Result, 2> bounds(std::string_view stem, Element argument, Type to) {
  return {to_float(evaluate(stem, value(argument), -1), to),
          to_float(evaluate(stem, value(argument), 1), to)};
}

Result dot(Element seed, std::span<const Element> a, std::span<const Element> b, bool subtracts) {
  const bool rounds_each_step = is_float(seed.type) || is_float(a[0].type) || is_float(b[0].type);
  Number total = value(seed);
  Result result{};
  for (std::size_t k = 0; k < a.size(); ++k) {
    const Number product = value(a[k]) * value(b[k]);
    total = subtracts ? total - product : total + product;
    if (!rounds_each_step) continue;
    const Result step = deliver(total, seed.type, true);
    result = {step.bits, result.flags | step.flags};
    total = value({seed.type, step.bits});
  }
  return rounds_each_step ? result : to_integer(total, seed.type, false);
}

}  // namespace tilesim::ame_test::oracle
