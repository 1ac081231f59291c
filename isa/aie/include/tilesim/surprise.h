// How a header says that the device's words are not what the call seems to ask for.
#pragma once

#include "machine.h"

namespace tilesim {

/// A warning's id, message and advice, as string literals. sim/report/arithmetic_traps.hpp lists
/// the ids that a header may use.
struct Surprise {
  const char *id, *message, *advice;
};

namespace marker {

/// Returns `device`. To the optimiser it is one free call, since `judge` is inlined afterwards.
template <class Result, class Harm, class... Operands>
[[clang::nomerge]] Result surprise(Result device, Harm (*judge)(Result, Operands...),
                                   const char* id, const char* message, const char* advice,
                                   Operands...) noexcept;

template <class Judge, class... Values>
[[gnu::flatten]] auto verdict(Values... values) {
  return Judge{}(values...);
}

}  // namespace marker

/// Returns `device`, a native vector or a number, and warns at the user's line if a part of it that
/// is harmed goes on to be used. `Judge` is a lambda of (device, operands...) with no captures,
/// branches or scalar float arithmetic. It returns a vector of the device's size that is nonzero
/// where there is harm, or one bool for the whole. It costs no cycles, whatever it computes.
template <class Judge, class Result, class... Operands>
TILESIM_INLINE Result judged(Surprise surprise, Judge, Result device, Operands... operands) {
  return marker::surprise(device, marker::verdict<Judge, Result, Operands...>, surprise.id,
                          surprise.message, surprise.advice, operands...);
}

}  // namespace tilesim
