// Addition and subtraction. Floats have no vector adder, so they go through the accumulators'.
#pragma once

#include "conversion.hpp"
#include "expr.hpp"

namespace aie {
namespace detail {

template <bool Subtract, class A, class B, class V = VectorAmong<A, B>>
TILESIM_INLINE V vector_sum(const A& a, const B& b) {
  const auto intrinsic = [](auto x, auto y) __attribute__((always_inline)) {
    if constexpr (Subtract) {
      return ::sub(x, y);
    } else {
      return ::add(x, y);
    }
  };
  if constexpr (V::is_complex()) {
    return from_parts<V>(vector_sum<Subtract>(as_parts(spread<V>(a)), as_parts(spread<V>(b))));
  } else if constexpr (V::is_floating_point() && tilesim::is_aie2 && V::size() > float_add_lanes) {
    V result;
    unroll_times<V::size() / float_add_lanes>([&](unsigned i) {
      result.insert(i, vector_sum<Subtract>(piece_of<float_add_lanes>(a, i),
                                            piece_of<float_add_lanes>(b, i)));
    });
    return result;
  } else if constexpr (V::is_floating_point()) {
    using Acc = accum<accfloat, V::size()>;
    const auto piece = [&](const auto& x, const auto& y) {
      return accum(intrinsic(x.to_native(), y.to_native()));
    };
    return in_pieces<float_add_lanes>(piece, Acc(spread<V>(a)), Acc(spread<V>(b)))
        .template to_vector<typename V::value_type>();
  } else {
    return elementwise(intrinsic, a, b);
  }
}

/// `b` is an accumulator, or a vector that is widened a piece at a time.
template <bool Subtract, Accum Acc, class B>
TILESIM_INLINE Acc accum_sum(const Acc& a, bool zero_a, const B& b) {
  constexpr unsigned float_lanes = tilesim::is_aie2 ? 16 : Acc::size() <= 32 ? 32 : 64;
  constexpr unsigned integer_lanes = 8 * tilesim::widest_accumulator / Acc::accum_bits();
  const auto intrinsic = [](auto... operands) __attribute__((always_inline)) {
    if constexpr (Subtract) {
      return accum(::sub_conf(operands...));
    } else {
      return accum(::add_conf(operands...));
    }
  };
  return in_pieces<Acc::is_floating_point() ? float_lanes : integer_lanes>(
      [&]<class Piece>(const Piece& x, const auto& y) {
        if constexpr (Acc::is_floating_point()) {
          return intrinsic(x.to_native(), Piece(y).to_native(), int{zero_a}, 0, 0);
        } else {
          return intrinsic(x.to_native(), Piece(y).to_native(), int{zero_a}, 0, 0, 0);
        }
      },
      a, b);
}

template <bool Subtract, Accum Acc, class B>
  requires(Acc::is_complex())
TILESIM_INLINE Acc accum_sum(const Acc& a, bool zero_a, const B& b) {
  return from_parts<Acc>(accum_sum<Subtract>(as_parts(a), zero_a, as_parts(Acc(b))));
}

/// What can be added to an accumulator: another, a vector of its length, or an element.
template <class T, class Acc>
concept AddendFor = (AccumOrOp<T> && std::is_same_v<result_type_t<T>, result_type_t<Acc>>) ||
                    (Vector<T> && T::size() == Acc::size() &&
                     T::is_floating_point() == result_type_t<Acc>::is_floating_point()) ||
                    Elem<T>;

template <class Acc, class T>
TILESIM_INLINE auto as_addend(const T& operand) {
  if constexpr (Elem<T>) {
    return Acc(broadcast<operand_base_type_t<T>, Acc::size()>(operand));
  } else if constexpr (Vector<T> && !Acc::is_floating_point() &&
                       Acc::bits() > 8 * tilesim::widest_accumulator) {
    return operand;
  } else {
    return Acc(evaluated(operand));
  }
}

template <bool Subtract, class A, class B>
TILESIM_INLINE auto sum(const A& a, const B& b) {
  if constexpr (AccumOrOp<A>) {
    using Acc = result_type_t<A>;
    if (known_zero(b)) return evaluated(a);
    if constexpr (Wrapped<A, Operation::Zero>) {
      return accum_sum<Subtract>(a.parent1(), a.parent2(), as_addend<Acc>(b));
    } else {
      return accum_sum<Subtract>(evaluated(a), false, as_addend<Acc>(b));
    }
  } else {
    using V = VectorAmong<A, B>;
    if (known_zero(b)) return spread<V>(a);
    if (!Subtract && known_zero(a)) return spread<V>(b);
    return vector_sum<Subtract>(a, b);
  }
}

template <class A, class B>
concept Summands = Operands<A, B> || (AccumOrOp<A> && AddendFor<B, A>);

/// The sum in an accumulator. It saturates only if the saturation mode is on.
template <bool Subtract, class A, class B, class V = VectorAmong<A, B>>
TILESIM_INLINE V saturating_sum(const A& a, const B& b) {
  using T = typename V::value_type;
  if (known_zero(b)) return spread<V>(a);
  if (!Subtract && known_zero(a)) return spread<V>(b);
  const accum<default_accum_tag_t<T>, V::size()> acc(spread<V>(a));
  if constexpr (Subtract) {
    return msc(acc, spread<V>(b), T(1)).template to_vector<T>();
  } else {
    return mac(acc, spread<V>(b), T(1)).template to_vector<T>();
  }
}

}  // namespace detail

template <class A, class B>
  requires detail::Summands<A, B>
TILESIM_INLINE auto add(const A& a, const B& b) {
  return detail::sum<false>(a, b);
}

template <class A, class B>
  requires detail::Summands<A, B>
TILESIM_INLINE auto sub(const A& a, const B& b) {
  return detail::sum<true>(a, b);
}

template <detail::FloatScalar T>
TILESIM_INLINE T add(T a, T b) {
  return a + b;
}

template <detail::FloatScalar T>
TILESIM_INLINE T sub(T a, T b) {
  return a - b;
}

template <class A, class B>
  requires detail::IntegerOperands<A, B>
TILESIM_INLINE auto saturating_add(const A& a, const B& b) {
  return detail::saturating_sum<false>(a, b);
}

template <class A, class B>
  requires detail::IntegerOperands<A, B>
TILESIM_INLINE auto saturating_sub(const A& a, const B& b) {
  return detail::saturating_sum<true>(a, b);
}

}  // namespace aie
