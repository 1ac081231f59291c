// The body of an intrinsic that has Peano's signature and no model. A static report counts it as
// one instruction, and a run that needs it is refused with the intrinsic's name and the user's
// line.
#pragma once

#include "machine.h"
#include "traits.h"

namespace tilesim {

/// An operation takes no struct, so one travels as a vector with room for its bytes.
template <class T>
using BytesOf = Vector<unsigned char, 1U << (32 - __builtin_clzg(sizeof(T) - 1, 32))>;

template <class T>
TILESIM_INLINE auto as_operand(T value) {
  if constexpr (__is_class(T)) {
    BytesOf<T> bytes{};
    __builtin_memcpy(&bytes, &value, sizeof value);
    return bytes;
  } else {
    return value;
  }
}

/// With operands and a result it is taken for a pure function, which the optimiser may drop.
/// Two calls are never merged, since each keeps its intrinsic's name in its debug location.
template <class Result = void, class... Operands>
TILESIM_INLINE Result unmodelled(Operands... operands) {
  if constexpr (__is_class(Result)) {
    const auto bytes = tilesim::unmodelled<BytesOf<Result>>(operands...);
    Result result;
    __builtin_memcpy(&result, &bytes, sizeof result);
    return result;
  } else if constexpr (__is_void(Result) || sizeof...(Operands) == 0) {
    [[clang::nomerge]] return op::unmodelled_effect<Result>(tilesim::as_operand(operands)...);
  } else {
    [[clang::nomerge]] return op::unmodelled_value<Result>(tilesim::as_operand(operands)...);
  }
}

}  // namespace tilesim
