// A lookup table. For four reads at once it is kept twice, in different banks, and within each
// copy every 128 bits (256 on AIE2P) stand twice in a row.
#pragma once

#include "mul.hpp"

namespace aie {

template <unsigned ParallelAccesses, class OffsetType, class SlopeType = OffsetType>
struct lut {
  using offset_type = OffsetType;
  using slope_type = SlopeType;
  static constexpr unsigned parallel_accesses = ParallelAccesses;

  TILESIM_INLINE lut(unsigned elems, const void* ab, const void* cd)
    requires(ParallelAccesses == 4)
      : LUT_elems_(elems), LUT_ab_(ab), LUT_cd_(cd) {}
  TILESIM_INLINE lut(unsigned elems, const void* ab)
    requires(ParallelAccesses == 1 || ParallelAccesses == 2)
      : LUT_elems_(elems), LUT_ab_(ab), LUT_cd_(ab) {}

  unsigned LUT_elems_;
  const void* LUT_ab_;
  const void* LUT_cd_;
};

template <class T>
inline constexpr bool is_lut_v = requires { T::parallel_accesses; };

/// The only kind of table that the lookups take.
template <class T>
concept ParallelLUT = T::parallel_accesses == 4;

namespace detail {

/// The two copies of a table whose entries are `EntryBytes` long.
template <unsigned EntryBytes>
class Table {
 public:
  /// An entry's index, shifted this far, is the offset that a gather takes.
  static constexpr int index_shift = __builtin_ctz(EntryBytes) + 1;

  TILESIM_INLINE explicit Table(const ParallelLUT auto& table)
      : ab_(table.LUT_ab_),
        cd_(table.LUT_cd_),
        last_offset_((table.LUT_elems_ << index_shift) - 1) {}

  [[nodiscard]] TILESIM_INLINE int last_offset() const { return last_offset_; }

  TILESIM_INLINE void move_origin(int offset) {
    ab_ = ::byte_incr(ab_, offset);
    cd_ = ::byte_incr(cd_, offset);
  }

  /// Sixteen entries, each at the start of eight bytes, put through a shuffle.
  template <class T>
  [[nodiscard]] TILESIM_INLINE vector<T> gathered(const Vector auto& offsets, unsigned mode) const {
    const v16int32 bytes = offsets.template cast_to<int32>();
    std::conditional_t<EntryBytes == 2, v64int8,
                       std::conditional_t<EntryBytes == 4, v32int16, v16int32>>
        low, high;
    if constexpr (EntryBytes == 2) ::load_lut_2x_int8(ab_, cd_, bytes, low, high);
    if constexpr (EntryBytes == 4) ::load_lut_2x_int16(ab_, cd_, bytes, low, high);
    if constexpr (EntryBytes == 8) ::load_lut_2x_int32(ab_, cd_, bytes, low, high);
    return vector(::shuffle(low, high, mode)).template cast_to<T>();
  }

  /// Thirty-two entries of two bytes.
  [[nodiscard]] TILESIM_INLINE vector<int16> gathered_pairs(const Vector auto& offsets) const {
    return shuffled(gathered<int16>(offsets.template extract<16>(0), T16_16x4_lo),
                    gathered<int16>(offsets.template extract<16>(1), T16_16x4_lo), T256_2x2_lo);
  }

 private:
  const void* ab_;
  const void* cd_;
  int last_offset_;
};

}  // namespace detail
}  // namespace aie
