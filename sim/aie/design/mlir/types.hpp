#pragma once

#include "sim/aie/design/mlir/syntax.hpp"
#include "sim/data/element_type.hpp"

namespace tilesim::design {

struct ScalarType {
  std::string_view name;
  ElementType element;
  unsigned bits;
  /// The second is empty for a float, and both for a block of floats, which only kernels can read.
  std::string_view cpp, unsigned_cpp;

  [[nodiscard]] unsigned bytes() const { return (bits + 7) / 8; }
  [[nodiscard]] bool is_float() const { return unsigned_cpp.empty(); }
};

const ScalarType& scalar_type(const Term& term);
const ScalarType& index_type();

struct MemRef {
  const ScalarType* element = nullptr;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;

  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] std::int64_t bytes() const { return count() * element->bytes(); }
};

/// The first `memref<...>` among the terms.
MemRef memref_type(const Terms& terms);

/// Of the result of `memref.subview` or another view. Its operands only repeat what this says,
/// but for the offsets.
MemRef view_type(const Op& op);

/// A literal as the bits of a value of that type.
std::uint64_t literal_bits(const Term& literal, const ScalarType& type);

/// The first `dense<...>` among the terms.
std::vector<std::uint8_t> dense_bytes(const Terms& terms, const MemRef& type);

}  // namespace tilesim::design
