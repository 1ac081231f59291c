#pragma once

#include <array>
#include <string_view>

namespace tilesim {

enum class ElementType {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  boolean,
  bfloat16,
  float32,
  float64,
  int4,
  uint4,
  bfp16ebs8,
  bfp16ebs16,
};

struct ElementTraits {
  /// A packed type is stored and counted as plain bytes.
  enum class Kind { signed_integer, unsigned_integer, boolean, floating, packed };

  ElementType type;
  std::string_view name;
  Kind kind;
  unsigned bytes;
  std::string_view numpy;  ///< The .npy type code, without its byte order.
};

inline constexpr auto element_types = [] {
  using enum ElementType;
  using Kind = ElementTraits::Kind;
  return std::to_array<ElementTraits>({
      {int8, "int8", Kind::signed_integer, 1, "i1"},
      {uint8, "uint8", Kind::unsigned_integer, 1, "u1"},
      {int16, "int16", Kind::signed_integer, 2, "i2"},
      {uint16, "uint16", Kind::unsigned_integer, 2, "u2"},
      {int32, "int32", Kind::signed_integer, 4, "i4"},
      {uint32, "uint32", Kind::unsigned_integer, 4, "u4"},
      {int64, "int64", Kind::signed_integer, 8, "i8"},
      {uint64, "uint64", Kind::unsigned_integer, 8, "u8"},
      {boolean, "bool", Kind::boolean, 1, "b1"},
      {bfloat16, "bfloat16", Kind::floating, 2, "V2"},
      {float32, "float32", Kind::floating, 4, "f4"},
      {float64, "float64", Kind::floating, 8, "f8"},
      {int4, "int4", Kind::packed, 1, "u1"},
      {uint4, "uint4", Kind::packed, 1, "u1"},
      {bfp16ebs8, "bfp16ebs8", Kind::packed, 1, "u1"},
      {bfp16ebs16, "bfp16ebs16", Kind::packed, 1, "u1"},
  });
}();

constexpr const ElementTraits& traits(ElementType type) {
  return element_types[static_cast<unsigned>(type)];
}

}  // namespace tilesim
