// Vector loads and stores. An aligned one drops the low bits of its address, as the machine does.
#pragma once

#include "compare.hpp"

namespace aie {

template <DecoratedElemBaseType T, unsigned Elems>
inline constexpr unsigned vector_ldst_align_v =
    std::min(Elems * detail::type_bits_v<T> / 8, tilesim::widest_access);

template <DecoratedElemBaseType T, unsigned Elems>
inline constexpr unsigned vector_ldst_align_elems_v =
    8 * vector_ldst_align_v<T, Elems> / detail::type_bits_v<T>;

template <unsigned Elems, aie_dm_resource = aie_dm_resource::none, ElemBaseType T>
TILESIM_INLINE vector<T, Elems> load_v(const T* address) {
  vector<T, Elems> v;
  v.load(address);
  return v;
}

template <aie_dm_resource = aie_dm_resource::none, ElemBaseType T>
TILESIM_INLINE vector<T> load_v(const T* address) {
  return load_v<native_vector_length_v<T>>(address);
}

template <aie_dm_resource = aie_dm_resource::none, ElemBaseType T, unsigned Elems>
TILESIM_INLINE T* store_v(T* address, const vector<T, Elems>& v) {
  v.store(address);
  return address;
}

namespace detail {

TILESIM_INLINE unsigned offset_in(const void* address, unsigned bytes) {
  return reinterpret_cast<uintptr_t>(address) & (bytes - 1);
}

template <class T>
TILESIM_INLINE T* floored(T* address, unsigned bytes) {
  require(is_power_of_two(bytes));
  return __builtin_align_down(address, bytes);
}

/// Whether the caller's promise shows that a plain access will do.
template <class V>
TILESIM_INLINE bool known_aligned(unsigned aligned_elems) {
  constexpr unsigned needed = vector_ldst_align_v<typename V::value_type, V::size()>;
  require(is_power_of_two(aligned_elems));
  return known(aligned_elems * V::type_bits() >= 8 * needed);
}

template <unsigned Bytes>
TILESIM_INLINE vector<uint8, Bytes> granule(const void* address, unsigned index) {
  using Native = typename vector<uint8, Bytes>::native_type;
  return tilesim::op::load_granule<Native>(static_cast<const uint8*>(address) + index * Bytes);
}

/// Loads the aligned granules that cover the vector, and always one more, then shifts.
template <class V>
TILESIM_INLINE V read_unaligned(const void* address, unsigned aligned_elems) {
  static_assert(V::bits() <= 1024, "an unaligned load takes at most 1024 bits");
  using T = typename V::value_type;
  if (known_aligned<V>(aligned_elems)) return load_v<V::size()>(static_cast<const T*>(address));

  constexpr unsigned granule_bytes = V::bytes() < 64 ? 32 : tilesim::widest_access;
  constexpr unsigned registers = V::registers_type::count;
  const unsigned offset = offset_in(address, granule_bytes);
  tilesim::op::mean_to_read(address, V::bytes());

  vector<uint8, 128 * registers> covering;
  covering.insert(0, granule<granule_bytes>(address, 0));
  if (V::bytes() > 16 || !known(offset <= 16)) {
    unroll_times<std::max(1U, V::bytes() / granule_bytes)>(
        [&](unsigned i) { covering.insert(i + 1, granule<granule_bytes>(address, i + 1)); });
  }

  vector<uint8, 64 * registers> bytes;
  unroll_times<registers>([&](unsigned i) {
    bytes.insert(
        i, shifted(covering.template extract<64>(i), covering.template extract<64>(i + 1), offset));
  });
  return bytes.template extract<V::bytes()>(0).template cast_to<T>();
}

/// Merges each 256 bits into the two granules around them, and writes both back whole.
template <class V>
TILESIM_INLINE void write_unaligned(void* address, const V& v, unsigned aligned_elems) {
  if (known_aligned<V>(aligned_elems)) {
    return v.store(static_cast<typename V::value_type*>(address));
  }

  constexpr unsigned step = std::min(V::bytes(), 32U);
  const bool steps_aligned = step == 32 && known(aligned_elems * V::type_bits() >= 256);
  const unsigned offset = offset_in(address, 32);
  if (!steps_aligned) tilesim::op::mean_to_write(address, V::bytes());

  unroll_times<V::bytes() / step>([&](unsigned i) {
    uint8* at = static_cast<uint8*>(address) + i * step;
    const auto part = v.template cast_to<uint8>().template extract<step>(i);
    if (steps_aligned) return part.store(at);

    const auto placed = shifted(vector<uint8>(), part, 64 - offset);
    const auto before = aie::concat(granule<32>(at, 0), granule<32>(at, 1));
    const auto lanes = mask<64>::from_uint64(((uint64_t{1} << step) - 1) << offset);
    const auto after = aie::select(before, placed, lanes);
    tilesim::op::store_granule(at, after.template extract<32>(0).to_native());
    tilesim::op::store_granule(at + 32, after.template extract<32>(1).to_native());
  });
}

}  // namespace detail

template <unsigned Elems, aie_dm_resource = aie_dm_resource::none, ElemBaseType T>
TILESIM_INLINE vector<T, Elems> load_unaligned_v(const T* address, unsigned aligned_elems = 1) {
  return detail::read_unaligned<vector<T, Elems>>(address, aligned_elems);
}

template <aie_dm_resource = aie_dm_resource::none, ElemBaseType T>
TILESIM_INLINE vector<T> load_unaligned_v(const T* address, unsigned aligned_elems = 1) {
  return detail::read_unaligned<vector<T>>(address, aligned_elems);
}

template <unsigned Elems, aie_dm_resource = aie_dm_resource::none, ElemBaseType T>
TILESIM_INLINE T* store_unaligned_v(T* address, const vector<T, Elems>& v,
                                    unsigned aligned_elems = 1) {
  detail::write_unaligned(address, v, aligned_elems);
  return address;
}

// These round the address down on purpose, so that is no finding.

template <unsigned Elems, aie_dm_resource = aie_dm_resource::none, ElemBaseType T>
TILESIM_INLINE vector<T, Elems> load_floor_bytes_v(const T* address, std::size_t bytes) {
  return load_v<Elems>(detail::floored(address, bytes));
}

template <unsigned Elems, aie_dm_resource = aie_dm_resource::none, ElemBaseType T>
TILESIM_INLINE vector<T, Elems> load_floor_v(const T* address, unsigned elems = Elems) {
  return load_floor_bytes_v<Elems>(address, elems * sizeof(T));
}

template <aie_dm_resource = aie_dm_resource::none, ElemBaseType T, unsigned Elems>
TILESIM_INLINE T* store_floor_bytes_v(T* address, const vector<T, Elems>& v, std::size_t bytes) {
  return store_v(detail::floored(address, bytes), v);
}

template <aie_dm_resource = aie_dm_resource::none, ElemBaseType T, unsigned Elems>
TILESIM_INLINE T* store_floor_v(T* address, const vector<T, Elems>& v, unsigned elems = Elems) {
  return store_floor_bytes_v(address, v, elems * sizeof(T));
}

}  // namespace aie
