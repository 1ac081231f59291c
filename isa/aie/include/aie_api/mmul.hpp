// C = A * B and C += A * B, for row-major matrices held in vectors.
#pragma once

#include "detail/matrix_product.hpp"

namespace aie {

enum class accum_ownership { owned, ref };

template <unsigned M_Elems, unsigned K_Elems, unsigned N_Elems, ElemBaseOrBlockType TypeA,
          ElemBaseOrBlockType TypeB = TypeA, AccumElemBaseType AccumTag = accauto,
          accum_ownership Ownership = accum_ownership::owned>
class mmul {
  static_assert(Ownership == accum_ownership::owned, "on this target an mmul owns its accumulator");
  static constexpr detail::Tiling tiling =
      detail::find_tiling<TypeA, TypeB, detail::accum_tag_or_default_t<AccumTag, TypeA, TypeB>>(
          M_Elems, K_Elems, N_Elems);
  static_assert(tiling.m != 0, "this target has no mmul of this shape for these types");

  using Held = detail::Held<tiling, TypeA, TypeB>;
  using HeldTag = typename Held::value_type;
  static constexpr unsigned words_per_lane = Held::accum_bits() / 32;
  static constexpr bool rearranged = tiling.layout() != detail::Layout::rows;
  /// Some shapes run on a 64-bit mode, and show the low half of each lane.
  static constexpr bool narrowed =
      words_per_lane == 2 &&
      (detail::type_bits_v<TypeA> + detail::type_bits_v<TypeB> == 16 ||
       (rearranged && !tiling.dense &&
        detail::accum_bits_v<detail::accum_tag_or_default_t<AccumTag, TypeA, TypeB>> == 32));

  template <class V, class T, unsigned Elems>
  static constexpr bool holds = std::is_same_v<typename V::value_type, T> && V::size() == Elems;

 public:
  static constexpr unsigned M = M_Elems, K = K_Elems, N = N_Elems;
  static constexpr unsigned size_A = M * K, size_B = K * N, size_C = M * N;
  static constexpr unsigned accum_bits =
      detail::accum_bits_v<detail::accum_tag_or_default_t<AccumTag, TypeA, TypeB>>;
  static constexpr unsigned size() { return size_C; }

  /// Decided by the shape: it may be wider than the tag asks.
  using accum_type = accum<std::conditional_t<narrowed, acc32, HeldTag>, size_C>;

  /// Whether the next mac starts from zero. It is public in AMD's class, and kernels set it.
  bool zero = false;

  /// The first mac starts from zero.
  TILESIM_INLINE mmul() : zero(true) {}
  TILESIM_INLINE mmul(const accum_type& acc) : held_(hold(acc)) {}
  TILESIM_INLINE mmul(const unary_op<accum_type, Operation::Acc_Add>& acc) : mmul(acc.parent1()) {}
  TILESIM_INLINE mmul(const binary_op<accum_type, bool, Operation::Zero>& acc)
      : zero(acc.parent2()), held_(hold(acc.parent1(), zero)) {}

  template <class T>
  TILESIM_INLINE mmul(const vector<T, size_C>& v, int shift = 0) {
    if constexpr (rearranged && tiling.layout() != detail::Layout::two_channels) {
      held_.from_vector(detail::laid_out<tiling, 1>(v), shift);
    } else {
      held_ = hold(accum_type(v, shift));
    }
  }

  TILESIM_INLINE mmul& operator=(const accum_type& acc) { return *this = mmul(acc); }

  TILESIM_INLINE accum_type to_accum() const {
    if constexpr (narrowed && !tiling.dense) {
      const auto low_words = [&](unsigned i) __attribute__((always_inline)) {
        return filter_even(vector_cast<int32>(held_.template extract<8>(i)));
      };
      return vector_cast<acc32>(detail::row_major<tiling, 1>(
          aie::concat(low_words(0), low_words(1), low_words(2), low_words(3))));
    } else if constexpr (narrowed) {
      return vector_cast<acc32>(filter_even(vector_cast<int32>(in_rows())));
    } else {
      return in_rows();
    }
  }
  TILESIM_INLINE operator accum_type() const { return to_accum(); }

  template <ElemBaseType T>
  TILESIM_INLINE vector<T, size_C> to_vector_sign(bool sign, int shift = 0) const {
    // Of the dense narrowed shapes, AMD's 8x8x4 alone converts from the full 64 bits.
    if constexpr (narrowed && (M == 8 || !tiling.dense))
      return in_rows().template to_vector_sign<T>(sign, shift);
    else
      return to_accum().template to_vector_sign<T>(sign, shift);
  }
  template <ElemBaseType T>
  TILESIM_INLINE vector<T, size_C> to_vector(int shift = 0) const {
    return to_vector_sign<T>(detail::is_signed_v<T>, shift);
  }
  template <BlockType T>
  TILESIM_INLINE block_vector<T, size_C> to_vector() const {
    return to_accum().template to_vector<T>();
  }

  /// A bfp16 B is held by columns, and says so with op_transpose.
  template <class A, class B>
    requires(holds<A, TypeA, size_A> && holds<B, TypeB, size_B>)
  TILESIM_INLINE mmul& mul(const A& a, const B& b) {
    return multiply(a, b);
  }

  template <class A, class B>
    requires(holds<A, TypeA, size_A> && holds<B, TypeB, size_B>)
  TILESIM_INLINE mmul& mac(const A& a, const B& b) {
    return multiply(a, b, held_);
  }

 private:
  TILESIM_INLINE accum<HeldTag, size_C> in_rows() const {
    if constexpr (rearranged) {
      const auto words = detail::row_major<tiling, words_per_lane>(vector_cast<int32>(held_));
      return vector_cast<HeldTag>(words).template extract<size_C>(0);
    } else {
      return held_.template extract<size_C>(0);
    }
  }

  static TILESIM_INLINE Held hold(const accum_type& acc, bool is_unused = false) {
    if constexpr (narrowed) {
      return Held(detail::laid_out<tiling, 1>(vector_cast<int32>(acc)));
    } else if constexpr (rearranged) {
      // On AIE2P, AMD's API pads 64-bit rows as if they were 32-bit, and so loses half of each.
      constexpr bool loses_half =
          tilesim::is_aie2p && tiling.layout() == detail::Layout::padded_rows;
      const Held held = vector_cast<HeldTag>(
          detail::laid_out<tiling, loses_half ? 1 : words_per_lane>(vector_cast<int32>(acc)));
      if constexpr (loses_half) {
        const auto is_lost = [](auto lanes, bool unused) {
          return (detail::lane_numbers<decltype(lanes)>() & (unused ? 0 : 6)) == 2;
        };
        return detail::judged_lanes(
            {"vendor-quirk", "an mmul that is made from an accum has lost columns 2 and 3 of it",
             "make the mmul from a vector, or start it with mul"},
            is_lost, held, is_unused);
      }
      return held;
    } else {
      return acc.template grow<Held::size()>();
    }
  }

  /// As in AMD's API, op_sign counts and every other wrapper is dropped.
  template <class T>
  static TILESIM_INLINE auto factor(const T& operand) {
    using enum Operation;
    constexpr tilesim::Surprise dropped = tilesim::quirk::dropped_wrapper;
    const auto plain = detail::unwrapped(operand);
    if constexpr (!Vector<result_type_t<T>>) {
      return plain;
    } else if constexpr (detail::Wrapped<T, Neg>) {
      return detail::harmed_if(operand.parent2(), dropped, plain);
    } else if constexpr (detail::Wrapped<T, Abs> && result_type_t<T>::is_signed()) {
      using Bits = detail::Integer<result_type_t<T>::type_bits(), true>;
      return detail::judged_lanes(
          dropped, [](auto lanes) { return detail::in_lanes_of<Bits>(lanes) < 0; }, plain);
    } else {
      return detail::harmed_if(
          detail::Wrapped<T, Min> || detail::Wrapped<T, Max> || detail::Wrapped<T, Conj>, dropped,
          plain);
    }
  }

  template <class A, class B>
  TILESIM_INLINE mmul& multiply(const A& a, const B& b, const auto&... sum) {
    static_assert(BlockType<TypeB> == detail::Wrapped<B, Operation::Transpose>,
                  "a bfp16 B is passed as op_transpose(b)");
    const detail::Controls controls{
        .a_signed = detail::flag_of<Operation::Sign>(a, detail::is_signed_v<TypeA>),
        .b_signed = detail::flag_of<Operation::Sign>(b, detail::is_signed_v<TypeB>),
        .zero_sum = sizeof...(sum) > 0 && zero};
    held_ = detail::matrix_product<tiling, Held>(factor(a), factor(b), controls, sum...);
    zero = false;
    return *this;
  }

  Held held_;
};

template <class T>
concept Mmul = requires { T::size_C; };
template <class T>
inline constexpr bool is_mmul_v = Mmul<T>;
template <class T>
concept MmulOrOp = Mmul<T> || is_op_v<T>;

/// As in AMD's API, the tag counts only if both factors are wrapped.
template <unsigned M, unsigned K, unsigned N, AccumElemBaseType Tag = accauto, VectorOrOp A,
          VectorOrOp B>
TILESIM_INLINE auto mmul_fn(const A& a, const B& b) {
  using TypeA = typename A::value_type;
  using TypeB = typename B::value_type;
  using Asked = std::conditional_t<is_op_v<A> && is_op_v<B>, Tag, accauto>;
  return mmul<M, K, N, TypeA, TypeB, detail::accum_tag_or_default_t<Asked, TypeA, TypeB>>().mul(a,
                                                                                                b);
}

template <unsigned M, unsigned K, unsigned N, AccumOrOp C, VectorOrOp A, VectorOrOp B>
TILESIM_INLINE auto mmac_fn(const C& c, const A& a, const B& b) {
  using Tag = typename result_type_t<C>::value_type;
  return mmul<M, K, N, typename A::value_type, typename B::value_type, Tag>(c).mac(a, b);
}

/// Adds to `c` itself, and returns a copy.
template <unsigned M, unsigned K, unsigned N, Mmul C, VectorOrOp A, VectorOrOp B>
TILESIM_INLINE C mmac_fn(C& c, const A& a, const B& b) {
  return c.mac(a, b);
}

}  // namespace aie
