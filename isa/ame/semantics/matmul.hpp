#pragma once

#include "isa/ame/semantics/bodies.hpp"

namespace tilesim::ame::semantics {

/// A matrix multiply that has passed every check.
struct Matmul {
  Operand a, b, c;
  unsigned squares;
  Transposed transposed;
  Products products;
};

/// Carries it out on the host's vector unit, if that gives the same words and flags. Otherwise
/// changes nothing and returns false.
bool multiply_on_host(Execution& e, const Matmul& matmul);

}  // namespace tilesim::ame::semantics
