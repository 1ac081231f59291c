#pragma once

#include <algorithm>
#include <tuple>

#include "detail/judged.hpp"
#include "vector_elem_ref.hpp"

namespace aie {
namespace detail {

/// Two 4-bit elements share a lane, and a complex element takes two.
template <class T>
using LaneFor =
    std::conditional_t<std::is_same_v<T, int4>, v2int4,
                       std::conditional_t<std::is_same_v<T, uint4>, v2uint4, Component<T>>>;
template <class Lane>
using ElementIn =
    std::conditional_t<std::is_same_v<Lane, v2int4>, int4,
                       std::conditional_t<std::is_same_v<Lane, v2uint4>, uint4, Lane>>;

template <class V>
concept NativeVectorType = tilesim::AnyVector<V> && ElemBaseType<ElementIn<tilesim::LaneOf<V>>>;

template <class V>
using VectorFor = vector<ElementIn<tilesim::LaneOf<V>>,
                         8 * sizeof(V) / type_bits_v<ElementIn<tilesim::LaneOf<V>>>>;

// The members that issue machine operations, in conversion, construct, shuffle and memory.hpp.
template <class To, class From, unsigned Elems>
vector<To, Elems> widened(const vector<From, Elems>& v, bool sign);
template <class To, class From, unsigned Elems>
vector<To, Elems> narrowed(const vector<From, Elems>& v, bool sign);
template <unsigned ElemsOut, class T, unsigned Elems>
vector<T, ElemsOut> replicated(const vector<T, Elems>& v);
template <class V>
V pushed(const V& v, typename V::value_type first);
template <class V, unsigned Count>
V from_values(const typename V::value_type (&values)[Count]);
template <class V>
V read_unaligned(const void* address, unsigned aligned_elems);
template <class V>
void write_unaligned(void* address, const V& v, unsigned aligned_elems);

template <unsigned ElemsOut, class Whole>
TILESIM_INLINE auto split(const Whole& whole) {
  return [&]<unsigned... I>(std::integer_sequence<unsigned, I...>) __attribute__((always_inline)) {
    return std::tuple{whole.template extract<ElemsOut>(I)...};
  }(std::make_integer_sequence<unsigned, Whole::size() / ElemsOut>{});
}

}  // namespace detail

using detail::NativeVectorType;

template <ElemBaseType T, unsigned Elems>
class vector {
  template <unsigned N>
  static constexpr unsigned bytes_for = N * detail::type_bits_v<T> / 8;
  static constexpr unsigned per_register = native_vector_length_v<T>;
  static constexpr bool has_nibbles = detail::type_bits_v<T> == 4;

  static_assert(detail::is_available<T>());
  static_assert(detail::is_power_of_two(Elems) && bytes_for<Elems> >= 16,
                "a vector holds 128, 256, 512 or a larger power of two of bits");

 public:
  using value_type = T;
  using registers_type = detail::Registers<detail::LaneFor<T>, bytes_for<Elems>, 64>;
  using native_type = typename registers_type::Whole;
  using storage_t = native_type;

  static constexpr unsigned type_bits() { return detail::type_bits_v<T>; }
  static constexpr unsigned size() { return Elems; }
  static constexpr unsigned bits() { return Elems * type_bits(); }
  static constexpr unsigned bytes() { return bits() / 8; }
  static constexpr bool is_signed() { return detail::is_signed_v<T>; }
  static constexpr bool is_complex() { return detail::is_complex_v<T>; }
  static constexpr bool is_real() { return !is_complex(); }
  static constexpr bool is_floating_point() { return detail::is_floating_point_v<T>; }
  static constexpr bool is_integral() { return !is_floating_point(); }

  /// The lanes start undefined.
  // It stores nothing, or an array of vectors would begin with a loop and stay on the stack.
  TILESIM_INLINE vector() {}
  TILESIM_INLINE vector(native_type native) : registers(registers_type::of(native)) {}
  TILESIM_INLINE explicit vector(const registers_type& held) : registers(held) {}

  /// Sets the first lanes and leaves the rest undefined.
  template <class... Rest>
    requires(sizeof...(Rest) < Elems)
  TILESIM_INLINE explicit vector(T first, const Rest&... rest)
      : vector(detail::from_values<vector>({first, T(rest)...})) {}

  TILESIM_INLINE native_type to_native() const {
    static_assert(bits() <= 1024, "no native vector is this long");
    return registers.whole();
  }
  TILESIM_INLINE operator native_type() const { return to_native(); }

  template <ElemBaseType To>
  TILESIM_INLINE auto cast_to() const {
    using Result = vector<To, bits() / detail::type_bits_v<To>>;
    return Result(registers.template cast<typename Result::registers_type>());
  }

  TILESIM_INLINE T get(unsigned index) const {
    detail::require(index < Elems);
    if constexpr (has_nibbles) {
      if constexpr (Elems == per_register) {
        if (!__builtin_constant_p(index))
          return vector(::shift_bytes(to_native(), to_native(), index / 64 * 32))
              .template extract<64>(0)
              .get(index % 64);
      }
      return T(grow_extract<64>(index / 64).unpack().get(index % 64));
    } else if constexpr (is_complex()) {
      const auto parts = cast_to<detail::Component<T>>();
      return {parts.get(2 * index), parts.get(2 * index + 1)};
    } else if constexpr (bits() == 1024) {
      // Under Peano, AMD's API never finds this index constant, and shifts the lane to the front.
      using Register = typename registers_type::Register;
      return tilesim::op::shift_quietly<Register>(registers.held[0], registers.held[1],
                                                  index * sizeof(T))[0];
    } else {
      return grow_extract<per_register>(index / per_register).to_native()[index % per_register];
    }
  }

  TILESIM_INLINE void set(T value, unsigned index) {
    detail::require(index < Elems);
    constexpr unsigned lanes = std::min(Elems, per_register);
    if constexpr (has_nibbles && Elems <= 64) {
      auto wide = unpack();
      wide.set(value, index);
      *this = wide.pack();
    } else if constexpr (has_nibbles) {
      auto pairs = cast_to<uint8>();
      const uint8 old = pairs.template extract<64>(index / 128).get(index / 2 % 64);
      const uint8 nibble = uint4(value);
      pairs.set(index % 2 == 0 ? (old & 0xF0) | nibble : (old & 0x0F) | nibble << 4, index / 2);
      *this = pairs.template cast_to<T>();
    } else if constexpr (is_complex()) {
      auto parts = cast_to<detail::Component<T>>();
      parts.set(value.real, 2 * index);
      parts.set(value.imag, 2 * index + 1);
      registers = parts.registers;
    } else {
      auto part = grow_extract<per_register>(index / lanes).to_native();
      part[index % per_register] = value;
      insert(index / lanes, vector<T>(part).template extract<lanes>(0));
    }
  }

  TILESIM_INLINE vector_elem_ref<T, Elems> operator[](unsigned i) { return {*this, i}; }
  TILESIM_INLINE vector_elem_const_ref<T, Elems> operator[](unsigned i) const { return {*this, i}; }
  TILESIM_INLINE auto elem_ref(unsigned i) { return (*this)[i]; }
  TILESIM_INLINE auto elem_ref(unsigned i) const { return (*this)[i]; }
  TILESIM_INLINE auto elem_const_ref(unsigned i) const { return (*this)[i]; }

  /// Moves every lane up by one and puts `value` in the first.
  TILESIM_INLINE vector& push(T value) { return *this = detail::pushed(*this, value); }

  template <unsigned ElemsOut>
  TILESIM_INLINE vector<T, ElemsOut> extract(unsigned index) const {
    detail::require(index < Elems / ElemsOut);
    return vector<T, ElemsOut>(registers.template extract<bytes_for<ElemsOut>>(index));
  }

  template <unsigned ElemsIn>
  TILESIM_INLINE vector& insert(unsigned index, const vector<T, ElemsIn>& part) {
    detail::require(index < Elems / ElemsIn);
    registers.template insert<bytes_for<ElemsIn>>(index, part.registers);
    return *this;
  }
  template <unsigned ElemsIn>
  TILESIM_INLINE vector& insert(unsigned index, typename vector<T, ElemsIn>::native_type part) {
    return insert(index, vector<T, ElemsIn>(part));
  }
  template <detail::NativeVectorType Native>
  TILESIM_INLINE vector& insert(unsigned index, Native part) {
    return insert(index, detail::VectorFor<Native>(part));
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE vector<T, ElemsOut> grow(unsigned index = 0) const {
    return vector<T, ElemsOut>(registers.template grow<bytes_for<ElemsOut>>(index));
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE vector<T, ElemsOut> grow_extract(unsigned index) const {
    if constexpr (ElemsOut > Elems) {
      return grow<ElemsOut>();
    } else {
      return extract<ElemsOut>(index);
    }
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE vector<T, ElemsOut> grow_replicate() const {
    return detail::replicated<ElemsOut>(*this);
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE auto split() const {
    return detail::split<ElemsOut>(*this);
  }

  TILESIM_INLINE vector& upd_all(const auto&... parts) { return *this = concat(parts...); }

  template <ElemBaseType To = detail::Wider<T>>
  TILESIM_INLINE vector<To, Elems> unpack_sign(bool sign) const {
    return detail::widened<To>(*this, sign);
  }
  template <ElemBaseType To = detail::Wider<T>>
  TILESIM_INLINE vector<To, Elems> unpack() const {
    return unpack_sign<To>(is_signed());
  }
  template <ElemBaseType To = detail::Narrower<T>>
  TILESIM_INLINE vector<To, Elems> pack_sign(bool sign) const {
    return detail::narrowed<To>(*this, sign);
  }
  template <ElemBaseType To = detail::Narrower<T>>
  TILESIM_INLINE vector<To, Elems> pack() const {
    // Only 16 to 8 and 8 to 4 bits are instructions. The rest narrow as the result's type does.
    constexpr bool native = type_bits() <= 16 && 2 * detail::type_bits_v<To> == type_bits();
    return pack_sign<To>(native ? is_signed() : detail::is_signed_v<To>);
  }

  template <aie_dm_resource = aie_dm_resource::none>
  TILESIM_INLINE void load(const T* address) {
    const auto* from = reinterpret_cast<const typename registers_type::Register*>(address);
    registers = registers_type::from([&](unsigned i) { return from[i]; });
  }
  template <aie_dm_resource = aie_dm_resource::none>
  TILESIM_INLINE void store(T* address) const {
    auto* to = reinterpret_cast<typename registers_type::Register*>(address);
    unroll_times<registers_type::count>([&](unsigned i) { to[i] = registers.held[i]; });
  }
  template <aie_dm_resource = aie_dm_resource::none>
  TILESIM_INLINE void load_unaligned(const T* address, unsigned aligned_elems) {
    *this = detail::read_unaligned<vector>(address, aligned_elems);
  }
  template <aie_dm_resource = aie_dm_resource::none>
  TILESIM_INLINE void store_unaligned(T* address, unsigned aligned_elems) const {
    detail::write_unaligned(address, *this, aligned_elems);
  }

  /// Not part of AMD's interface.
  registers_type registers;
};

template <detail::NativeVectorType Native>
vector(Native)
    -> vector<typename detail::VectorFor<Native>::value_type, detail::VectorFor<Native>::size()>;

namespace detail {

/// Applies an intrinsic to vectors of one type, a 512-bit register at a time. The machine has no
/// 4-bit arithmetic, so such lanes are unpacked for it.
template <class Intrinsic, Vector V>
TILESIM_INLINE V per_register(Intrinsic intrinsic, const V& first, const auto&... rest) {
  static_assert(V::is_real(), "this function does not take complex vectors");
  if constexpr (V::type_bits() == 4) {
    return per_register(intrinsic, first.unpack(), rest.unpack()...).pack();
  } else {
    using Piece = vector<typename V::value_type>;
    return in_pieces<Piece::size()>(
        [&](const auto&... pieces) {
          [[clang::always_inline]] return Piece(intrinsic(pieces.to_native()...));
        },
        first, rest...);
  }
}

}  // namespace detail
}  // namespace aie
