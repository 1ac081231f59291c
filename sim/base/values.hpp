#pragma once

#include <limits>
#include <span>
#include <vector>

#include "sim/data/array.hpp"

// The numbers that an array's bytes stand for.
namespace tilesim {

/// Holds any element exactly, be it a 64-bit integer or a double.
using Value = long double;
using Values = std::vector<Value>;
static_assert(std::numeric_limits<Value>::digits >= 64);

/// True of bfp16 too.
bool is_floating(ElementType type);
bool is_block_float(ElementType type);

/// A packed type holds `values` numbers in `elements` bytes. For any other, both are 1.
struct Packing {
  unsigned values = 1;
  unsigned elements = 1;
};
Packing packing(ElementType type);

struct ValueRange {
  Value least, most;
};
ValueRange finite_range(ElementType type);

/// The nearest value of a floating type, with ties to even. An integer wraps, as in a cast.
/// bfp16 counts as float32, since its values cannot be rounded one by one.
Value round_to(Value value, ElementType type);

/// The gap between the two values of the type around `value`.
Value ulp_size(Value value, ElementType type);

/// The steps between two values of the type. The zeros are one point, and infinity is one step
/// past the largest finite value. Neither may be a NaN.
std::uint64_t ulp_distance(Value a, Value b, ElementType type);

/// Packed types are unpacked, low nibble first. A part of a bfp16 block is left out.
Values decode(const Array& array);
/// Rounds as round_to does. Packed values must fill whole bytes or blocks.
Array encode(std::span<const Value> values, ElementType type);

}  // namespace tilesim
