#pragma once

#include "sim/aie/design/mlir/types.hpp"

// The scalar operations of `arith` and `math`. One table serves a core, for which an operation is
// compiled, and the rest of a design, where it is evaluated at once.
namespace tilesim::design {

bool is_arithmetic(const Op& op);

/// Any such operation but `constant` and `select`.
struct Arithmetic {
  /// Refuses an operation or a predicate that is not in the table.
  explicit Arithmetic(const Op& op);
  /// A step of an operation of `affine`: `mod`, or an integer operation or predicate, on indices.
  Arithmetic(const Op& op, std::string_view name);

  /// As C++, given its operands as C++.
  [[nodiscard]] std::string expression(const std::string& first, const std::string& second) const;
  /// Of integers, with their signs extended. Rejects a division by zero.
  [[nodiscard]] std::int64_t evaluate(std::int64_t first, std::int64_t second) const;

  struct Row;
  const Op& op;
  const Row& row;
  const ScalarType &operand_type, &result_type;
  bool is_binary;
};

/// Of an `arith.constant`. `true` and `false` name none.
const ScalarType& constant_type(const Op& op);
std::int64_t sign_extended(std::uint64_t bits, const ScalarType& type);

}  // namespace tilesim::design
