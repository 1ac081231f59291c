#pragma once

#include <array>

#include "sim/aie/design/mlir/arith.hpp"

// The maps, sets and subscripts of the `affine` dialect, as arithmetic on indices.
namespace tilesim::design {

/// In postfix order. A step is a literal or a %value, or else names an operation of arith.hpp.
struct AffineStep {
  const Term* operand = nullptr;
  std::string_view operation = {};
};
using AffineExpr = std::vector<AffineStep>;

/// From a list such as `%i + 1, symbol(%n)`, or from a map or a set with its operands.
std::vector<AffineExpr> affine_list(const Terms& terms);
/// The same, joined by `minsi` or another operation.
AffineExpr affine_join(const Terms& terms, std::string_view operation);
/// Of `affine.apply`, `min` or `max`. Empty for another operation.
AffineExpr affine_result(const Op& op);

/// Of a loop: where it starts, and where it ends. Those of `scf.for` are just values.
std::array<AffineExpr, 2> loop_bounds(const Terms& terms);

/// `leaf` takes an operand, and `combine` an Arithmetic and two results.
auto fold(const Op& op, const AffineExpr& steps, const auto& leaf, const auto& combine) {
  std::vector<decltype(leaf(*steps[0].operand))> stack;
  for (const auto& [operand, operation] : steps) {
    if (operand != nullptr) {
      stack.push_back(leaf(*operand));
    } else {
      stack.end()[-2] = combine(Arithmetic(op, operation), stack.end()[-2], stack.back());
      stack.pop_back();
    }
  }
  return stack.back();
}

}  // namespace tilesim::design
