#pragma once

#include "sim/aie/design/mlir/syntax.hpp"
#include "sim/data/element_type.hpp"

namespace tilesim::design {

struct ScalarType {
  std::string_view name;
  ElementType element;
  unsigned bits;
  /// The second is empty for a float, and both for a type that only DMAs and kernels can handle.
  std::string_view cpp, unsigned_cpp;

  [[nodiscard]] unsigned bytes() const { return (bits + 7) / 8; }
  [[nodiscard]] bool is_float() const { return unsigned_cpp.empty(); }
};

const ScalarType& scalar_type(const Term& term);
const ScalarType& index_type();

inline constexpr std::size_t max_rank = 64;

struct MemRef {
  const ScalarType* element = nullptr;
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;
  std::optional<std::int64_t> offset = 0;  ///< Nothing, where it is dynamic.

  [[nodiscard]] std::int64_t count() const;
  [[nodiscard]] std::int64_t bytes() const { return count() * element->bytes(); }
};

/// The first `memref<...>` among the terms.
MemRef memref_type(const Terms& terms);
/// The same, but a size or a stride may be dynamic, which gives 0. So does `memref<*xi32>`.
MemRef any_memref_type(const Terms& terms);
/// The first `vector<...>` among the terms.
MemRef vector_type(const Terms& terms);

/// Of the result of `memref.subview` or another view, as any_memref_type() gives it. The operands
/// repeat what this says, so they count as read.
MemRef view_type(const Op& op);

/// A literal as the bits of a value of that type.
std::uint64_t literal_bits(const Term& literal, const ScalarType& type);

/// The first `dense<...>` among the terms.
std::vector<std::uint8_t> dense_bytes(const Terms& terms, const MemRef& type);

}  // namespace tilesim::design
