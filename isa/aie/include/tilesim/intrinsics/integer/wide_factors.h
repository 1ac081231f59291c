// Peano has only some overloads with 32-bit factors in each mode. They are listed as text, which
// also serves as the error for any other.
#pragma once

#include "multiplier.h"

namespace tilesim::multiplier {

template <class T>
concept Wide = VectorOf<T, int32, uint32>;

/// A factor's type without its sign. Signs, accumulators and flags have no name here.
template <class T>
constexpr const char* factor_name() {
  if (Wide<T>) return sizeof(T) == 64 ? "v16int32" : sizeof(T) == 128 ? "v32int32" : "?";
  if (VectorOf<T, int16, uint16>) return sizeof(T) == 64 ? "v32int16" : "v64int16";
  return Data<T> ? "?" : "";
}

/// Whether `text` starts with the factors' names and a closing bracket.
template <class... Arguments>
constexpr bool starts_with_factors(const char* text) {
  const char* const names[] = {factor_name<Arguments>()...};
  for (const char* name : names) {
    while (*name && (*text == ',' || *text == ' ')) ++text;
    while (*name)
      if (*name++ != *text++) return false;
  }
  return *text == ')';
}

/// `overloads` is such as "(v16int32, v32int16) (v32int16, v16int32)".
template <class... Arguments>
constexpr bool wide_factors_among(const char* overloads) {
  if (!(Wide<Arguments> || ...)) return true;
  for (const char* at = overloads; *at; ++at)
    if (*at == '(' && starts_with_factors<Arguments...>(at + 1)) return true;
  return false;
}

}  // namespace tilesim::multiplier
