// Moves between the lanes of 512-bit vectors.
#pragma once

#include "broadcast.h"
#include "shuffle_modes.h"

template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shuffle(V a, tilesim::Native<V> b, unsigned mode) {
  return tilesim::op::shuffle<tilesim::Native<V>>(tilesim::native(a), b, mode);
}

template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shuffle(V a, unsigned mode) {
  return ::shuffle(a, tilesim::Native<V>{}, mode);
}

template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shiftx(V a, tilesim::Native<V> b, int step, unsigned bytes) {
  return tilesim::op::shift_bytes<tilesim::Native<V>>(tilesim::native(a), b, step, bytes);
}

template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shift_bytes(V a, tilesim::Native<V> b, unsigned bytes) {
  return ::shiftx(a, b, 0, bytes);
}

template <tilesim::Register512 V>
  requires(!tilesim::Nibbles<tilesim::Native<V>>)
TILESIM_INLINE tilesim::Native<V> shift(V a, tilesim::Native<V> b, unsigned lanes) {
  return ::shift_bytes(a, b, lanes * sizeof(b[0]));
}

/// Drops the first element and appends one.
template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shiftl_elem(V vector,
                                              tilesim::ElementOf<tilesim::Native<V>> last) {
  return ::shift_bytes(vector, tilesim::filled<tilesim::Native<V>>(last), sizeof last);
}

/// Drops the last element and prepends one.
template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> shiftr_elem(V vector,
                                              tilesim::ElementOf<tilesim::Native<V>> first) {
  return ::shift_bytes(tilesim::filled<tilesim::Native<V>>(first), vector, 64 - sizeof first);
}

/// b where the mask is set, and a elsewhere.
template <tilesim::Register512 V>
TILESIM_INLINE tilesim::Native<V> sel(V a, tilesim::Native<V> b,
                                      tilesim::MaskOf<tilesim::Native<V>> mask) {
  return tilesim::op::select<tilesim::Native<V>>(tilesim::native(a), b, mask);
}
