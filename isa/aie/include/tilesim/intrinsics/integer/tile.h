// Intrinsics that reach past one core. They compile, and a run that meets one is refused by name.
#pragma once

#include "native.h"

#define TILESIM_RECEIVE(name, ...)                     \
  TILESIM_INLINE name get_scd_##name(int enable = 1) { \
    return tilesim::op::get_cascade<name>(enable);     \
  }                                                    \
  TILESIM_INLINE name get_ss_##name() { return tilesim::op::get_stream<name>(); }
TILESIM_VECTORS_512(TILESIM_RECEIVE)
TILESIM_VECTORS_1024(TILESIM_RECEIVE)
TILESIM_ACCUMULATORS_512(TILESIM_RECEIVE)
TILESIM_ACCUMULATORS_1024(TILESIM_RECEIVE)
TILESIM_ACCUMULATORS_2048(TILESIM_RECEIVE)
#undef TILESIM_RECEIVE

template <tilesim::AnyRegister V>
TILESIM_INLINE void put_mcd(V value, int enable = 1) {
  tilesim::op::put_cascade(tilesim::native(value), enable);
}

TILESIM_INLINE int get_ss() { return tilesim::op::get_stream<int>(); }
TILESIM_INLINE int get_ss_int() { return get_ss(); }
TILESIM_INLINE unsigned get_ss_uint() { return get_ss(); }
TILESIM_INLINE float get_ss_float() { return tilesim::op::get_stream<float>(); }

template <class T>
TILESIM_INLINE void put_ms(T value, int last = 0) {
  tilesim::op::put_stream(tilesim::native(value), last);
}

TILESIM_INLINE void acquire_equal(unsigned id, unsigned value, int enable = 1) {
  tilesim::op::acquire_lock(id, value, enable);
}
TILESIM_INLINE void acquire_greater_equal(unsigned id, unsigned value, int enable = 1) {
  tilesim::op::acquire_lock(id, -value, enable);
}
TILESIM_INLINE void release(unsigned id, int value, int enable = 1) {
  tilesim::op::release_lock(id, value, enable);
}

// Peano ignores the buffer that these name.
TILESIM_INLINE void acquire_equal(const void*, unsigned id, unsigned value, int enable = 1) {
  acquire_equal(id, value, enable);
}
TILESIM_INLINE void acquire_greater_equal(const void*, unsigned id, unsigned value,
                                          int enable = 1) {
  acquire_greater_equal(id, value, enable);
}
TILESIM_INLINE void release(void*, unsigned id, int value, int enable = 1) {
  release(id, value, enable);
}

TILESIM_INLINE uint32 read_tm(uint32 address, uint32 base = 0x80000) {
  return tilesim::op::read_tile_memory<uint32>(base + address);
}
TILESIM_INLINE void write_tm(uint32 value, uint32 address, uint32 base = 0x80000) {
  tilesim::op::write_tile_memory(base + address, value);
}

TILESIM_INLINE unsigned long long get_cycles() {
  return tilesim::op::get_cycles<unsigned long long>();
}
TILESIM_INLINE int get_coreid() { return tilesim::op::get_coreid<int>(); }
TILESIM_INLINE void done() { tilesim::op::halt_core(); }
