// Locks and the tile's registers. A lone tile refuses them by name, and a design runs them.
#pragma once

#include "native.h"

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
