// Opt-in operators: `using namespace aie::operators`.
#pragma once

#include "add.hpp"
#include "bitwise.hpp"

namespace aie::operators {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_OPERATOR(op, function)                      \
  template <ArithmeticType A, ArithmeticType B>             \
    requires(!Elem<A> || !Elem<B>)                          \
  TILESIM_INLINE auto operator op(const A& a, const B& b) { \
    return aie::function(a, b);                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_OPERATOR(+, add)
TILESIM_OPERATOR(-, sub)
TILESIM_OPERATOR(<, lt)
TILESIM_OPERATOR(<=, le)
TILESIM_OPERATOR(>, gt)
TILESIM_OPERATOR(>=, ge)
TILESIM_OPERATOR(==, eq)
TILESIM_OPERATOR(!=, neq)
TILESIM_OPERATOR(&, bit_and)
TILESIM_OPERATOR(|, bit_or)
TILESIM_OPERATOR(^, bit_xor)
#undef TILESIM_OPERATOR

template <ArithmeticType A, ArithmeticType B>
TILESIM_INLINE A& operator+=(A& a, const B& b) {
  return a = a + b;
}

template <ArithmeticType A, ArithmeticType B>
TILESIM_INLINE A& operator-=(A& a, const B& b) {
  return a = a - b;
}

TILESIM_INLINE auto operator-(const ArithmeticType auto& a) { return aie::neg(a); }
TILESIM_INLINE auto operator~(const Vector auto& v) { return bit_not(v); }
TILESIM_INLINE auto operator<<(const Vector auto& v, unsigned bits) { return upshift(v, bits); }
TILESIM_INLINE auto operator>>(const Vector auto& v, unsigned bits) { return downshift(v, bits); }

}  // namespace aie::operators
