// AIE2P's block floating point: 8-bit mantissas that share an exponent by eights or by sixteens.
#pragma once

#include "conversion.hpp"

#if __AIE_ARCH__ == 21
namespace aie {

template <BlockType T, unsigned Elems>
class block_vector {
  static_assert(detail::is_power_of_two(Elems) && Elems >= 64,
                "a block vector holds 64, 128 or a larger power of two of elements");
  static constexpr bool by_eights = std::is_same_v<T, bfp16ebs8>;
  static constexpr unsigned count = Elems / 64;

  template <class Eights, class Sixteens>
  using ByBlock = std::conditional_t<by_eights, Eights, Sixteens>;
  using Register = ByBlock<v64bfp16ebs8, v64bfp16ebs16>;

  template <BlockType, unsigned>
  friend class block_vector;

 public:
  using value_type = T;
  using native_type =
      std::conditional_t<Elems == 64, Register, ByBlock<v128bfp16ebs8, v128bfp16ebs16>>;
  using native_pointer_type =
      std::conditional_t<Elems == 64, ByBlock<v64bfp16ebs8_unaligned, v64bfp16ebs16_unaligned>,
                         ByBlock<v128bfp16ebs8_unaligned, v128bfp16ebs16_unaligned>>;

  static constexpr unsigned size() { return Elems; }
  static constexpr unsigned block_size() { return by_eights ? 8 : 16; }
  static constexpr unsigned blocks() { return Elems / block_size(); }
  static constexpr unsigned mantissa_bits() { return 8; }
  static constexpr unsigned exponent_bits() { return 8; }
  static constexpr unsigned bytes() { return Elems + blocks(); }
  static constexpr unsigned bits() { return 8 * bytes(); }
  static constexpr unsigned memory_bytes() { return bytes(); }
  static constexpr unsigned memory_bits() { return bits(); }

  /// The elements start undefined.
  TILESIM_INLINE block_vector() {}
  TILESIM_INLINE block_vector(native_type native)
    requires(Elems <= 128)
  {
    if constexpr (Elems == 64) {
      set(0, native);
    } else {
      set(0, {native.mantissaX0, native.exponentE0});
      set(1, {native.mantissaX1, native.exponentE1});
    }
  }

  TILESIM_INLINE native_type to_native() const
    requires(Elems <= 128)
  {
    if constexpr (Elems == 64) {
      return get(0);
    } else {
      return ::concat(get(0), get(1));
    }
  }
  TILESIM_INLINE operator native_type() const { return to_native(); }

  template <unsigned ElemsOut>
    requires(ElemsOut <= Elems)
  TILESIM_INLINE block_vector<T, ElemsOut> extract(unsigned index) const {
    detail::require(index < Elems / ElemsOut);
    block_vector<T, ElemsOut> part;
    unroll_times<ElemsOut / 64>([&](unsigned i) { part.set(i, get(index * ElemsOut / 64 + i)); });
    return part;
  }

  template <unsigned ElemsIn>
    requires(ElemsIn <= Elems)
  TILESIM_INLINE block_vector& insert(unsigned index, const block_vector<T, ElemsIn>& part) {
    detail::require(index < Elems / ElemsIn);
    unroll_times<ElemsIn / 64>([&](unsigned i) { set(index * ElemsIn / 64 + i, part.get(i)); });
    return *this;
  }
  template <unsigned ElemsIn>
  TILESIM_INLINE block_vector& insert(unsigned index,
                                      typename block_vector<T, ElemsIn>::native_type part) {
    return insert(index, block_vector<T, ElemsIn>(part));
  }

  template <unsigned ElemsOut>
  TILESIM_INLINE block_vector<T, ElemsOut> grow(unsigned index = 0) const {
    return block_vector<T, ElemsOut>().insert(index, *this);
  }

  /// Not part of AMD's interface: accum::to_vector() comes here.
  static TILESIM_INLINE block_vector from_accum(const accum<accfloat, Elems>& acc) {
    block_vector result;
    unroll_times<count>([&](unsigned i) {
      const v64accfloat part = acc.template extract<64>(i);
      if constexpr (by_eights) {
        result.set(i, ::to_v64bfp16ebs8(part));
      } else {
        result.set(i, ::to_v64bfp16ebs16(part));
      }
    });
    return result;
  }

  /// Nor is this. No instruction widens a block, so it is multiplied by 2^shift times the identity.
  [[nodiscard]] TILESIM_INLINE accum<accfloat, Elems> to_accum(int shift) const
    requires by_eights
  {
    const v64bfp16ebs8 identity{::sel(v64int8{}, v64int8{} + int8(64), 0x8040201008040201ULL),
                                v8int8{} + int8(127 + shift)};
    accum<accfloat, Elems> result;
    unroll_times<count>([&](unsigned i) { result.insert(i, ::mul_8x8_8x8T(get(i), identity)); });
    return result;
  }

 private:
  [[nodiscard]] TILESIM_INLINE Register get(unsigned index) const {
    return {mantissas_[index], exponents_[index]};
  }
  TILESIM_INLINE void set(unsigned index, Register part) {
    mantissas_[index] = part.mantissa;
    exponents_[index] = part.exponent;
  }

  v64int8 mantissas_[count];
  v8int8 exponents_[count];
};

block_vector(v64bfp16ebs8) -> block_vector<bfp16ebs8, 64>;
block_vector(v128bfp16ebs8) -> block_vector<bfp16ebs8, 128>;
block_vector(v64bfp16ebs16) -> block_vector<bfp16ebs16, 64>;
block_vector(v128bfp16ebs16) -> block_vector<bfp16ebs16, 128>;

template <BlockType T, unsigned Elems>
using bfp_vector = block_vector<T, Elems>;

namespace detail {

/// A times the transpose of B, with eight terms to each sum. A may still be bfloat16.
template <class A, unsigned Elems>
TILESIM_INLINE accum<accfloat, Elems> block_product(const A& a,
                                                    const block_vector<bfp16ebs8, Elems>& b,
                                                    bool zero_sum, const auto&... sum) {
  if constexpr (Vector<A>) {
    const auto blocks =
        accum<accfloat, A::size()>(a).template grow<64>().template to_vector<bfp16ebs8>();
    return block_product(blocks, b, zero_sum, sum...);
  } else if constexpr (Elems == 64) {
    if constexpr (sizeof...(sum) == 0)
      return ::mul_8x8_8x8T(a, b);
    else
      return ::mac_8x8_8x8T_conf(a, b, sum..., zero_sum, 0, 0);
  } else {
    const auto four_rows = [&](v64bfp16ebs8 rows, const auto&... part) -> accum<accfloat, 64> {
      if constexpr (sizeof...(part) == 0)
        return ::mul_4x8_8x16T(rows, b);
      else
        return ::mac_4x8_8x16T_conf(rows, b, part..., zero_sum, 0, 0);
    };
    const v64bfp16ebs8 upper = a;
    const v8int8 exponents = upper.exponent;
    const v64bfp16ebs8 lower{::shuffle(v64int8{upper.mantissa}, T256_2x2_hi),
                             __builtin_shufflevector(exponents, exponents, 4, 5, 6, 7, 0, 1, 2, 3)};
    return aie::concat(four_rows(upper, sum.template extract<64>(0)...),
                       four_rows(lower, sum.template extract<64>(1)...));
  }
}

}  // namespace detail
}  // namespace aie
#endif
