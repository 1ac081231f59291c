#include "tests/isa/aie/float/oracle.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <climits>

namespace tilesim::float_oracle {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::cpp_int_backend<>, mp::et_off>;
using Rational = mp::number<mp::cpp_rational_backend, mp::et_off>;

constexpr Word minus = 0x80000000, infinity = 0x7F800000;

Rational two_to(int n) {
  return n >= 0 ? Rational(Integer(1) << n) : Rational(1, Integer(1) << -n);
}

Integer floor(const Rational& x) {
  const Integer toward_zero = numerator(x) / denominator(x);
  return toward_zero > x ? toward_zero - 1 : toward_zero;
}

Integer round(const Rational& x, Rounding mode) {
  using enum Rounding;
  Integer below = float_oracle::floor(x);
  if (below == x) return below;
  Integer above = below + 1;
  const Integer &inward = x > 0 ? below : above, &outward = x > 0 ? above : below;
  if (mode == floor) return below;
  if (mode == ceil) return above;
  if (mode == symmetric_floor) return inward;
  if (mode == symmetric_ceil) return outward;
  const Rational middle = below + Rational(1, 2);
  if (x != middle) return x < middle ? below : above;
  if (mode == negative_inf) return below;
  if (mode == positive_inf) return above;
  if (mode == symmetric_zero) return inward;
  if (mode == symmetric_inf) return outward;
  return (below % 2 == 0) == (mode == conv_even) ? below : above;
}

Rational snap(const Rational& x, int place, Rounding mode = Rounding::conv_even) {
  const Rational step = two_to(place);
  return round(x / step, mode) * step;
}

int field(Word word) { return word >> 23 & 0xFF; }
int exponent(Word word) { return field(word) == 0 ? -126 : field(word) - 127; }
bool is_nan(Word word) { return field(word) == 255 && word << 9 != 0; }
bool is_infinite(Word word) { return field(word) == 255 && word << 9 == 0; }

Rational value(Word word) {
  const int digits = (word & 0x7FFFFF) + (field(word) == 0 ? 0 : 1 << 23);
  return (word & minus ? -digits : digits) * two_to(exponent(word) - 23);
}

/// floor(log2(|x|))
int binade(const Rational& x) {
  const int guess = int(msb(abs(numerator(x)))) - int(msb(denominator(x)));
  return abs(x) < two_to(guess) ? guess - 1 : guess;
}

/// The magnitude bits of a number that a binary32 holds exactly, or else of infinity.
Word encode(const Rational& x) {
  if (x == 0) return 0;
  const int place = std::max(binade(x), -126);
  if (place > 127) return infinity;
  const auto digits = floor(abs(x) / two_to(place - 23)).convert_to<Word>();
  return digits < 1 << 23 ? digits : (place + 127) << 23 | (digits - (1 << 23));
}

Word nearest_normal(const Rational& x) {
  const Word sign = x < 0 ? minus : 0;
  return abs(x) < two_to(-126) ? sign : sign | encode(snap(x, binade(x) - 23));
}

struct Addend {
  Rational amount;
  int place;
  int grid_below = 23;  ///< How far below the highest place this addend is snapped.
  bool nan = false, infinite = false;
  bool placed = amount != 0;
};

Addend accumulator(Word word, int grid_below = 23) {
  return {value(word), exponent(word), grid_below, is_nan(word), is_infinite(word)};
}

Addend product(Half a, Half b, int extra_place = 0) {
  const Addend x = accumulator(Word{a} << 16), y = accumulator(Word{b} << 16);
  const Rational amount = x.amount * y.amount;
  const bool infinite = x.infinite || y.infinite;
  return {amount, x.place + y.place + extra_place, 23, x.nan || y.nan || (infinite && amount == 0),
          infinite};
}

Word sum(const std::vector<Addend>& addends) {
  int highest = -999;
  bool nan = false, up = false, down = false;
  for (const Addend& addend : addends) {
    if (addend.placed) highest = std::max(highest, addend.place);
    nan |= addend.nan;
    (addend.amount > 0 ? up : down) |= addend.infinite;
  }
  Rational total;
  for (const Addend& addend : addends) total += snap(addend.amount, highest - addend.grid_below);
  if (nan || (up && down)) return nearest_normal(total) | infinity | 1;
  if (up || down) return up ? infinity : minus | infinity;
  return nearest_normal(total);
}

Word multiplier_sum(std::vector<Addend> addends, const Words& accumulators, int grid_below) {
  for (const Word word : accumulators) addends.push_back(accumulator(word, grid_below));
  const Word word = sum(addends);
  return word == minus ? 0 : word;
}

/// Whether `target` lies between the squares of the midpoints on either side of `root`.
bool is_nearest_to_root_of(const Rational& target, Word root) {
  const Rational low = (value(root - 1) + value(root)) / 2,
                 high = (value(root) + value(root + 1)) / 2;
  return low > 0 && low * low < target && target < high * high;
}

}  // namespace

Half narrow(Word word, Rounding mode) {
  return ((word & minus) | encode(snap(value(word), exponent(word) - 7, mode))) >> 16;
}

Word widen(Half half) {
  const int biased = half >> 7 & 0xFF;
  const Rational size = (half % 128 + (biased ? 128 : 0)) * two_to(std::max(biased, 1) - 134);
  return (half & 0x8000 ? minus : 0) | encode(size);
}

std::int32_t to_integer(Word word, int shift, Rounding mode) {
  if (is_nan(word)) return INT_MAX;
  const Integer whole = round(value(word) * two_to(shift), mode);
  return whole > INT_MAX ? INT_MAX : whole < INT_MIN ? INT_MIN : whole.convert_to<int>();
}

Word from_integer(std::int32_t n, int shift) { return nearest_normal(n / two_to(shift)); }

Word add(Word a, Word b) { return sum({accumulator(a), accumulator(b)}); }

bool misses_exact_sum(Word a, Word b, Word sum) {
  const Rational exact = value(a) + value(b);
  return value(encode(exact)) == abs(exact) && value(sum) != exact;
}

Word aie2_mac(const Products& products, const Words& accumulators) {
  std::vector<Addend> addends;
  for (const auto& [a, b] : products) addends.push_back(product(a, b));
  return multiplier_sum(addends, accumulators, 23);
}

Word aie2p_mac(Half a, Half b, const Words& accumulators) {
  return multiplier_sum({product(a, b, 1)}, accumulators, 26);
}

Block to_block(std::span<const Word> words, Rounding mode) {
  int largest = 0;
  for (const Word word : words)
    if (value(word) != 0) largest = std::max(largest, exponent(word) + 127);
  const auto at = [&](int shared) {
    Block block{shared, {}};
    for (const Word word : words)
      block.mantissas.push_back(round(value(word) * two_to(133 - shared), mode).convert_to<int>());
    return block;
  };
  const Block block = at(largest);
  return std::ranges::max(block.mantissas) == 128 ? at(largest + 1) : block;
}

Word block_mac(const Block& a, const Block& b, const Words& accumulators) {
  Rational dot;
  for (std::size_t k = 0; k < a.mantissas.size(); ++k)
    dot += a.mantissas[k] * two_to(a.exponent - 133) * b.mantissas[k] * two_to(b.exponent - 133);
  return multiplier_sum({{.amount = dot, .place = a.exponent + b.exponent - 254, .placed = true}},
                        accumulators, 23);
}

Half exp2(Half half) {
  const Rational t = value(Word{half} << 16);
  if (t >= 128) return infinity >> 16;
  if (t <= -134) return 0;
  const Integer steps = floor(128 * abs(t));
  const Rational argument(half & 0x8000 ? -steps - 1 : steps, 128);
  const Integer whole = floor(argument);
  const Rational line = (1 + argument - whole) * two_to(whole.convert_to<int>());
  if (whole >= -126) return encode(line) >> 16;
  return std::min<Half>(encode(snap(line, -133)) >> 16, 0x7F);
}

bool is_nearest_reciprocal(Word x, Word result) { return nearest_normal(1 / value(x)) == result; }
bool is_nearest_root(Word x, Word result) { return is_nearest_to_root_of(value(x), result); }
bool is_nearest_reciprocal_root(Word x, Word result) {
  return is_nearest_to_root_of(1 / value(x), result);
}

}  // namespace tilesim::float_oracle
