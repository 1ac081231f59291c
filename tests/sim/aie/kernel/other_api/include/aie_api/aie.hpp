// Stands where a user's copy of AMD's headers would. It shares with them only the function names
// that tilesim looks for, and the habit of leaving address bits for the machine to drop.
#pragma once

#define OTHER_API

namespace aie {

template <class T>
TILESIM_INLINE T* floor_ptr(T* address) {
  return address;
}

TILESIM_INLINE v64int8 widened(const v32int8& low, v32int8 high) { return concat(low, high); }

struct bytes32 {
  v32int8 lanes;

  TILESIM_INLINE void load(const int8* address) { lanes = *(const v32int8*)address; }

  TILESIM_INLINE void load_unaligned(const int8* address, unsigned /*aligned_elems*/) {
    const auto* granules = (const v32int8*)floor_ptr(address);
    const v64int8 both = widened(granules[0], granules[1]);
    lanes = extract_v32int8(shift_bytes(both, both, (uintptr_t)address % 32), 0);
  }

  TILESIM_INLINE void store_unaligned(int8* address, unsigned /*aligned_elems*/) const {
    auto* granules = (v32int8*)floor_ptr(address);
    const unsigned offset = (uintptr_t)address % 32;
    const v64int8 placed = shift_bytes(v64int8{}, concat(lanes, lanes), 64 - offset);
    const v64int8 both = sel(widened(granules[0], granules[1]), placed, 0xFFFFFFFFULL << offset);
    granules[0] = extract_v32int8(both, 0);
    granules[1] = extract_v32int8(both, 1);
  }
};

struct sliding_window_buffer_stream {
  const int8* next;

  TILESIM_INLINE bytes32 pop() {
    bytes32 granule;
    granule.load(floor_ptr(next));
    return granule;
  }
};

TILESIM_INLINE bytes32 load_floor_bytes_v(const int8* address, unsigned /*bytes*/) {
  return {*(const v32int8*)address};
}

}  // namespace aie
