#include "sim/base/values.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "isa/numeric/block_float.hpp"

namespace tilesim {
namespace {

using Kind = ElementTraits::Kind;
using enum ElementType;

constexpr int block_bias = numeric::binary32::bias + numeric::block_fraction_bits;

bool is_nibble(ElementType type) { return type == int4 || type == uint4; }
bool is_signed(ElementType type) {
  return traits(type).kind == Kind::signed_integer || type == int4;
}
unsigned integer_bits(ElementType type) {
  return type == boolean ? 1 : is_nibble(type) ? 4 : traits(type).bytes * 8;
}

// The bits of one value, of any type but bfp16.
Value from_bits(std::uint64_t bits, ElementType type) {
  if (type == float64) return std::bit_cast<double>(bits);
  if (type == bfloat16) bits <<= 16;
  if (is_floating(type)) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const unsigned spare = 64 - integer_bits(type);
  if (is_signed(type)) return static_cast<std::int64_t>(bits << spare) >> spare;
  return bits << spare >> spare;
}

// Of a value that the type can hold.
std::uint64_t to_bits(Value value, ElementType type) {
  if (type == float64) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  if (is_floating(type)) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value)) >> (type == bfloat16 ? 16 : 0);
  }
  // A double becomes an integer many times faster than a long double does.
  if (const auto near = static_cast<double>(value); near == value && std::abs(near) < 0x1p63)
    return static_cast<std::int64_t>(near);
  return value < 0 ? -static_cast<std::uint64_t>(-value) : static_cast<std::uint64_t>(value);
}

void encode_block(std::span<const Value> values, std::vector<std::uint8_t>& bytes) {
  std::vector<std::uint32_t> words;
  for (const Value value : values) words.push_back(to_bits(value, float32));
  std::vector<std::int8_t> mantissas(values.size());
  bytes.push_back(numeric::to_block(words, numeric::Rounding::conv_even, mantissas).field);
  bytes.insert(bytes.end(), mantissas.begin(), mantissas.end());
}

}  // namespace

bool is_block_float(ElementType type) { return type == bfp16ebs8 || type == bfp16ebs16; }
bool is_floating(ElementType type) {
  return traits(type).kind == Kind::floating || is_block_float(type);
}

Packing packing(ElementType type) {
  if (is_block_float(type)) return type == bfp16ebs8 ? Packing{8, 9} : Packing{16, 17};
  return {is_nibble(type) ? 2U : 1U, 1};
}

ValueRange finite_range(ElementType type) {
  if (is_floating(type)) {
    const Value most = type == float64 ? DBL_MAX : type == bfloat16 ? 0x1.fep127 : FLT_MAX;
    return {-most, most};
  }
  const Value limit = std::ldexp(1.0L, integer_bits(type) - is_signed(type));
  return {is_signed(type) ? -limit : 0, limit - 1};
}

Value ulp_size(Value value, ElementType type) {
  if (!is_floating(type)) return 1;
  if (!std::isfinite(value)) return NAN;
  const int least_exponent = (type == float64 ? DBL_MIN_EXP : FLT_MIN_EXP) - 1;
  const int digits = type == float64 ? DBL_MANT_DIG : type == bfloat16 ? 8 : FLT_MANT_DIG;
  return std::ldexp(1.0,
                    std::max(std::ilogb(static_cast<double>(value)), least_exponent) + 1 - digits);
}

Value round_to(Value value, ElementType type) {
  if (type == boolean) return value != 0;
  if (!is_floating(type)) {
    if (!(std::abs(value) < 0x1p64L)) return 0;
    return from_bits(to_bits(value, type), type);
  }
  if (type == float64) return static_cast<double>(value);
  if (type != bfloat16 || !std::isfinite(value)) return static_cast<float>(value);
  // By way of float32 a value just past a tie would round twice, so a tie there is done in one
  // step.
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if ((bits & 0xFFFF) != 0x8000) return std::bit_cast<float>((bits + 0x8000) & 0xFFFF'0000);
  const Value ulp = ulp_size(value, type);
  return static_cast<float>(std::rint(value / ulp) * ulp);
}

std::uint64_t ulp_distance(Value a, Value b, ElementType type) {
  if (a == b) return 0;
  const auto position = [type](Value value) {
    if (!is_floating(type)) return value;
    return std::copysign(static_cast<Value>(to_bits(std::abs(value), type)), value);
  };
  return std::abs(position(a) - position(b));
}

Values decode(const Array& array) {
  const auto [per_group, elements] = packing(array.type);
  const std::size_t group_bytes = elements * traits(array.type).bytes;
  Values values;
  values.reserve(array.bytes.size() / group_bytes * per_group);
  for (std::size_t at = 0; at + group_bytes <= array.bytes.size(); at += group_bytes) {
    const std::uint8_t* group = &array.bytes[at];
    if (is_block_float(array.type)) {
      for (const std::uint8_t mantissa : std::span(group + 1, per_group)) {
        values.push_back(std::ldexp(static_cast<std::int8_t>(mantissa), group[0] - block_bias));
      }
      continue;
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, group, group_bytes);
    values.push_back(from_bits(bits, array.type));
    if (is_nibble(array.type)) values.push_back(from_bits(bits >> 4, array.type));
  }
  return values;
}

Array encode(std::span<const Value> values, ElementType type) {
  const unsigned per_group = packing(type).values;
  const auto bits_of = [type](Value value) { return to_bits(round_to(value, type), type); };
  Array array{type, {}};
  array.bytes.reserve(values.size() / per_group * packing(type).elements * traits(type).bytes);
  for (; values.size() >= per_group; values = values.subspan(per_group)) {
    if (is_block_float(type)) {
      encode_block(values.first(per_group), array.bytes);
      continue;
    }
    std::uint64_t bits = bits_of(values[0]);
    if (is_nibble(type)) bits = (bits & 0xF) | bits_of(values[1]) << 4;
    for (unsigned byte = 0; byte < traits(type).bytes; ++byte)
      array.bytes.push_back(bits >> 8 * byte);
  }
  return array;
}

}  // namespace tilesim
