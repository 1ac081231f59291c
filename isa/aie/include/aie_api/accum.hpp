#pragma once

#include "vector.hpp"

namespace aie {
namespace detail {

template <class Tag>
using AccumLaneFor = std::conditional_t<
    is_floating_point_v<Tag>, tilesim::AccFloatLane,
    std::conditional_t<accum_bits_v<Tag> == 32, tilesim::Acc32Lane, tilesim::Acc64Lane>>;

template <tilesim::Accumulator Native>
using TagOf = std::conditional_t<
    tilesim::VectorOf<Native, tilesim::AccFloatLane>, accfloat,
    std::conditional_t<tilesim::VectorOf<Native, tilesim::Acc32Lane>, acc32, acc64>>;

template <class Tag, class Other>
concept SameLanes = std::is_same_v<AccumLaneFor<Tag>, AccumLaneFor<Other>> &&
                    is_complex_v<Tag> == is_complex_v<Other>;

// Shift-round-saturate and upshift, in conversion.hpp.
template <class T, class Tag, unsigned Elems>
vector<T, Elems> shifted_down(const accum<Tag, Elems>& acc, int shift, bool sign);
template <class Tag, class T, unsigned Elems>
accum<Tag, Elems> shifted_up(const vector<T, Elems>& v, int shift, bool sign);

}  // namespace detail

template <AccumElemBaseType Tag, unsigned Elems>
class accum {
  template <unsigned N>
  static constexpr unsigned bytes_for = N * detail::accum_lane_bits_v<Tag> / 8;

  static_assert(detail::is_available<Tag>());
  static_assert(!std::is_same_v<Tag, accauto>, "accauto only stands for a deduced accumulator");
  static_assert(detail::is_power_of_two(Elems) &&
                    bytes_for<Elems> >= (std::is_same_v<Tag, accfloat> ? 16 : 32),
                "an accumulator holds 256, 512 or a larger power of two of bits");

 public:
  using value_type = Tag;
  using registers_type =
      detail::Registers<detail::AccumLaneFor<Tag>, bytes_for<Elems>, tilesim::widest_accumulator>;
  using storage_t = typename registers_type::Whole;

  static constexpr unsigned size() { return Elems; }
  static constexpr unsigned accum_min_bits() { return detail::accum_min_bits_v<Tag>; }
  static constexpr unsigned accum_bits() { return detail::accum_bits_v<Tag>; }
  static constexpr unsigned value_bits() { return detail::accum_lane_bits_v<Tag>; }
  static constexpr unsigned memory_bits() { return value_bits(); }
  static constexpr unsigned bits() { return Elems * value_bits(); }
  static constexpr bool is_complex() { return detail::is_complex_v<Tag>; }
  static constexpr bool is_real() { return !is_complex(); }
  static constexpr bool is_floating_point() { return detail::is_floating_point_v<Tag>; }
  static constexpr AccumClass value_class() {
    if (is_complex()) return is_floating_point() ? AccumClass::CFP : AccumClass::CInt;
    return is_floating_point() ? AccumClass::FP : AccumClass::Int;
  }

  /// The lanes start undefined.
  TILESIM_INLINE accum() {}
  TILESIM_INLINE accum(storage_t native) : registers(registers_type::of(native)) {}
  TILESIM_INLINE explicit accum(const registers_type& held) : registers(held) {}

  template <detail::SameLanes<Tag> Other>
  TILESIM_INLINE accum(const accum<Other, Elems>& other) : registers(other.registers) {}

  template <class T>
  TILESIM_INLINE explicit accum(const vector<T, Elems>& v, int shift = 0) {
    from_vector(v, shift);
  }
  template <class T>
  TILESIM_INLINE explicit accum(const block_vector<T, Elems>& v, int shift = 0) {
    from_vector(v, shift);
  }

  template <class T>
  TILESIM_INLINE accum& operator=(const vector<T, Elems>& v) {
    from_vector(v);
    return *this;
  }

  TILESIM_INLINE storage_t to_native() const { return registers.whole(); }
  TILESIM_INLINE operator storage_t() const { return to_native(); }

  template <detail::FloatScalar T>
    requires(is_floating_point() && Elems <= 32)
  TILESIM_INLINE operator vector<T, Elems>() const {
    return to_vector<T>();
  }

  template <ElemBaseType T>
  TILESIM_INLINE vector<T, Elems> to_vector_sign(bool sign, int shift = 0) const {
    return detail::shifted_down<T>(*this, shift, sign);
  }
  template <ElemBaseType T>
  TILESIM_INLINE vector<T, Elems> to_vector(int shift = 0) const {
    return to_vector_sign<T>(detail::is_signed_v<T>, shift);
  }
  template <BlockType T>
  TILESIM_INLINE block_vector<T, Elems> to_vector(int /*shift*/ = 0) const {
    return block_vector<T, Elems>::from_accum(*this);
  }
  template <BlockType T>
  TILESIM_INLINE block_vector<T, Elems> to_vector_sign(bool /*sign*/, int shift = 0) const {
    return to_vector<T>(shift);
  }
  TILESIM_INLINE auto to_vector() const
    requires(is_floating_point())
  {
    return to_vector<std::conditional_t<is_complex(), cfloat, float>>();
  }

  template <class T>
  TILESIM_INLINE void from_vector_sign(const vector<T, Elems>& v, bool sign, int shift = 0) {
    *this = detail::shifted_up<Tag>(v, shift, sign);
  }
  template <class T>
  TILESIM_INLINE void from_vector(const vector<T, Elems>& v, int shift = 0) {
    from_vector_sign(v, detail::is_signed_v<T>, shift);
  }
  template <class T>
  TILESIM_INLINE void from_vector(const block_vector<T, Elems>& v, int shift = 0) {
    *this = v.to_accum(shift);
  }

  template <AccumElemBaseType To>
  TILESIM_INLINE auto cast_to() const {
    using Result = accum<To, bits() / detail::accum_lane_bits_v<To>>;
    return Result(registers.template cast<typename Result::registers_type>());
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE accum<Tag, ElemsOut> extract(unsigned index) const {
    detail::require(index < Elems / ElemsOut);
    return accum<Tag, ElemsOut>(registers.template extract<bytes_for<ElemsOut>>(index));
  }

  template <unsigned ElemsIn, detail::SameLanes<Tag> Other>
  TILESIM_INLINE accum& insert(unsigned index, const accum<Other, ElemsIn>& part) {
    detail::require(index < Elems / ElemsIn);
    registers.template insert<bytes_for<ElemsIn>>(index, part.registers);
    return *this;
  }
  template <unsigned ElemsIn>
  TILESIM_INLINE accum& insert(unsigned index, typename accum<Tag, ElemsIn>::storage_t part) {
    return insert(index, accum<Tag, ElemsIn>(part));
  }
  template <tilesim::Accumulator Native>
  TILESIM_INLINE accum& insert(unsigned index, Native part) {
    return insert(index, accum<detail::TagOf<Native>, tilesim::lanes_of<Native>>(part));
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE accum<Tag, ElemsOut> grow() const {
    return accum<Tag, ElemsOut>(registers.template grow<bytes_for<ElemsOut>>(0));
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE accum<Tag, ElemsOut> grow_extract(unsigned index) const {
    if constexpr (ElemsOut > Elems) {
      return grow<ElemsOut>();
    } else {
      return extract<ElemsOut>(index);
    }
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE accum<Tag, ElemsOut> grow_replicate() const {
    using Words = vector<int32, bits() / 32>;
    using Result = accum<Tag, ElemsOut>;
    const Words words(registers.template cast<typename Words::registers_type>());
    const auto grown = words.template grow_replicate<Result::bits() / 32>();
    return Result(grown.registers.template cast<typename Result::registers_type>());
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE auto split() const {
    return detail::split<ElemsOut>(*this);
  }

  TILESIM_INLINE void upd_all(const auto&... parts) { *this = concat(parts...); }

  /// Not part of AMD's interface.
  registers_type registers;
};

template <tilesim::Accumulator Native>
accum(Native) -> accum<detail::TagOf<Native>, tilesim::lanes_of<Native>>;

template <class T>
concept NativeAccumType = tilesim::Accumulator<T>;

template <unsigned MinBits, unsigned Elems>
using int_accum = accum<std::conditional_t<MinBits <= 32, acc32, acc64>, Elems>;
template <unsigned MinBits, unsigned Elems>
using fp_accum = accum<accfloat, Elems>;
template <unsigned MinBits, unsigned Elems>
using cint_accum = accum<cacc64, Elems>;
template <unsigned MinBits, unsigned Elems>
using cfp_accum = accum<caccfloat, Elems>;

/// The same bits as another kind of vector or accumulator.
template <ElemBaseType To, class From>
  requires(Vector<From> || Accum<From>)
TILESIM_INLINE auto vector_cast(const From& from) {
  using Result = vector<To, From::bits() / detail::type_bits_v<To>>;
  return Result(from.registers.template cast<typename Result::registers_type>());
}

template <AccumElemBaseType To, Vector From>
TILESIM_INLINE auto vector_cast(const From& from) {
  using Result = accum<To, From::bits() / detail::accum_lane_bits_v<To>>;
  return Result(from.registers.template cast<typename Result::registers_type>());
}

namespace detail {

/// A complex vector or accumulator as a real one of twice the lanes, and back.
template <class Pairs>
TILESIM_INLINE auto as_parts(const Pairs& z) {
  return z.template cast_to<Component<typename Pairs::value_type>>();
}
template <class Pairs>
TILESIM_INLINE Pairs from_parts(const auto& parts) {
  return parts.template cast_to<typename Pairs::value_type>();
}

}  // namespace detail
}  // namespace aie
