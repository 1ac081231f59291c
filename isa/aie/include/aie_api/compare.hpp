// Comparisons, which give masks, and select, which takes them.
#pragma once

#include "construct.hpp"
#include "mask.hpp"

namespace aie {
namespace detail {

/// Lanes of one float add in AMD's vector functions.
inline constexpr unsigned float_add_lanes = tilesim::is_aie2 ? 16 : 64;

/// Applies an intrinsic that gives a bit per lane, a register at a time.
template <class Intrinsic, Vector V>
TILESIM_INLINE mask<V::size()> mask_from(Intrinsic intrinsic, const V& first, const auto&... rest) {
  static_assert(V::is_real(), "complex vectors have no order");
  if constexpr (V::type_bits() == 4) {
    return mask_from(intrinsic, first.unpack(), rest.unpack()...);
  } else {
    constexpr unsigned lanes = native_vector_length_v<typename V::value_type>;
    constexpr unsigned count = std::max(1U, V::size() / lanes);
    mask<lanes> parts[count];
    unroll_times<count>([&](unsigned i) {
      [[clang::always_inline]] parts[i] = mask<lanes>::from_uint64(
          assume_zero_padding_t{}, intrinsic(first.template grow_extract<lanes>(i).to_native(),
                                             rest.template grow_extract<lanes>(i).to_native()...));
    });
    if constexpr (V::size() < lanes) {
      return parts[0].template extract<V::size()>(0);
    } else {
      return mask<V::size()>::from_masks(parts);
    }
  }
}

/// The bf16 compare orders -0 below +0. AMD's API adds zero to the left operand, which turns its -0
/// into +0 and flushes its subnormals, and leaves the right one alone.
template <Vector V>
TILESIM_INLINE V left_operand(const V& v) {
  if constexpr (std::is_same_v<typename V::value_type, bfloat16>) {
    using Sum = accum<accfloat, float_add_lanes>;
    const auto plus_zero = [](const auto& acc) {
      return Sum(::add(acc.to_native(), typename Sum::storage_t{}));
    };
    return in_pieces<float_add_lanes>(plus_zero, accum<accfloat, V::size()>(v))
        .template to_vector<bfloat16>();
  } else {
    return v;
  }
}

/// The right operand, with a finding for the lanes that flushing the left one decides.
template <Vector V>
TILESIM_INLINE V right_operand(const V& left, const V& right) {
  if constexpr (std::is_same_v<typename V::value_type, bfloat16>) {
    return judged_lanes(quirk::flushed_operand, quirk::FlushDecides{}, right, left);
  } else {
    return right;
  }
}

/// a < b, or with `Less` false a >= b.
template <bool Less, class A, class B, class V = VectorAmong<A, B>>
TILESIM_INLINE mask<V::size()> ordered(const A& a, const B& b) {
  const auto intrinsic = [](auto x, auto y) {
    if constexpr (Less) {
      return ::lt(x, y);
    } else {
      return ::ge(x, y);
    }
  };
  const V right = right_operand(spread<V>(a), spread<V>(b));
  if constexpr (Elem<A> && V::bits() > 512) {
    const auto left = left_operand(spread<vector<typename V::value_type>>(a));
    return mask_from(intrinsic, left.template grow_replicate<V::size()>(), right);
  } else if constexpr (tilesim::is_aie2 && V::bits() > 512) {
    return mask_from(
        [&](auto x, auto y) { return intrinsic(left_operand(vector(x)).to_native(), y); },
        spread<V>(a), right);
  } else {
    return mask_from(intrinsic, left_operand(spread<V>(a)), right);
  }
}

/// a == b, or with `Equal` false a != b.
template <bool Equal, class A, class B, RealVector V = VectorAmong<A, B>>
TILESIM_INLINE mask<V::size()> matched(const A& a, const B& b) {
  if constexpr (!Equal && !V::is_floating_point() && V::type_bits() == 32 && V::size() == 16) {
    // AMD's API keeps all 32 bits of this inverted compare, so the upper 16 are set.
    return mask<16>::from_uint32(assume_zero_padding_t{},
                                 ::ne(spread<V>(a).to_native(), spread<V>(b).to_native()));
  } else if constexpr (!Equal && V::type_bits() <= 8) {
    return mask_from([](auto x, auto y) { return ::ne(x, y); }, spread<V>(a), spread<V>(b));
  } else if constexpr (!V::is_floating_point()) {
    const auto same =
        mask_from([](auto x, auto y) { return ::eq(x, y); }, spread<V>(a), spread<V>(b));
    return Equal ? same : ~same;
  } else if constexpr (Equal) {
    return ordered<false>(a, b) & ordered<false>(b, a);
  } else {
    return ordered<true>(a, b) | ordered<true>(b, a);
  }
}

template <bool Equal, class A, class B, ComplexVector V = VectorAmong<A, B>>
TILESIM_INLINE mask<V::size()> matched(const A& a, const B& b) {
  const auto parts = matched<true>(as_parts(spread<V>(a)), as_parts(spread<V>(b)));
  mask<V::size()> lanes;
  repeat<0, V::size()>([&](unsigned i) {
    if ((parts.test(2 * i) && parts.test(2 * i + 1)) == Equal) lanes.set(i);
  });
  return lanes;
}

}  // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_COMPARISON(name, op, lanes)          \
  template <class A, class B>                        \
    requires detail::Operands<A, B>                  \
  TILESIM_INLINE auto name(const A& a, const B& b) { \
    return detail::lanes;                            \
  }                                                  \
  template <detail::FloatScalar T>                   \
  TILESIM_INLINE bool name(T a, T b) {               \
    return a op b;                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_COMPARISON(lt, <, ordered<true>(a, b))
TILESIM_COMPARISON(gt, >, ordered<true>(b, a))
TILESIM_COMPARISON(ge, >=, ordered<false>(a, b))
TILESIM_COMPARISON(le, <=, ordered<false>(b, a))
TILESIM_COMPARISON(eq, ==, matched<true>(a, b))
TILESIM_COMPARISON(neq, !=, matched<false>(a, b))
#undef TILESIM_COMPARISON

template <class A, class B>
  requires detail::Operands<A, B>
TILESIM_INLINE bool equal(const A& a, const B& b) {
  using V = detail::VectorAmong<A, B>;
  constexpr unsigned piece = std::min(64U, native_vector_length_v<typename V::value_type>);
  if constexpr ((Elem<A> || Elem<B>) && V::size() > piece) {
    bool same = true;
    unroll_times<V::size() / piece>([&](unsigned i) {
      same &= aie::equal(detail::piece_of<piece>(a, i), detail::piece_of<piece>(b, i));
    });
    return same;
  } else if constexpr (V::is_floating_point()) {
    return aie::eq(detail::spread<V>(a), detail::spread<V>(b)).full();
  } else {
    const auto x = vector_cast<uint16>(detail::spread<V>(a));
    const auto y = vector_cast<uint16>(detail::spread<V>(b));
    constexpr unsigned lanes = std::min(V::bits(), 512U) / 16;
    mask<lanes> same(true);
    unroll_times<V::bits() / 16 / lanes>([&](unsigned i) {
      same &= aie::eq(x.template extract<lanes>(i), y.template extract<lanes>(i));
    });
    return same.full();
  }
}

template <class A, class B>
  requires detail::Operands<A, B>
TILESIM_INLINE bool not_equal(const A& a, const B& b) {
  return !aie::equal(a, b);
}

/// A scalar loop.
template <Vector V, detail::OperandFor<V> E>
  requires Elem<E>
bool contains(E element, const V& v) {
  for (unsigned lane = 0; lane < V::size(); ++lane)
    if (v.get(lane) == detail::value_of(element)) return true;
  return false;
}

/// Takes a lane of `b` where the mask is set, and of `a` elsewhere.
template <class A, class B, unsigned Elems, class V = detail::VectorAmong<A, B>>
  requires(detail::Operands<A, B> && V::size() == Elems)
TILESIM_INLINE V select(const A& a, const B& b, const mask<Elems>& m) {
  if constexpr (V::type_bits() == 4) {
    return aie::select(detail::spread<V>(a).unpack(), detail::spread<V>(b).unpack(), m).pack();
  } else if constexpr (V::is_complex()) {
    mask<2 * Elems> parts;
    detail::repeat<0, 2 * Elems>([&](unsigned i) {
      if (m.test(i / 2)) parts.set(i);
    });
    return detail::from_parts<V>(aie::select(detail::as_parts(detail::spread<V>(a)),
                                             detail::as_parts(detail::spread<V>(b)), parts));
  } else {
    using Piece = vector<typename V::value_type>;
    return detail::in_pieces<Piece::size()>(
        [](const Piece& x, const Piece& y, const auto& lanes) -> Piece {
          if constexpr (Piece::size() == 64) {
            return ::sel(x.to_native(), y.to_native(), lanes.to_uint64());
          } else {
            return ::sel(x.to_native(), y.to_native(), lanes.to_uint32());
          }
        },
        detail::spread<V>(a), detail::spread<V>(b), m);
  }
}

template <Elem A, Elem B, unsigned Elems>
  requires std::is_same_v<operand_base_type_t<A>, operand_base_type_t<B>>
TILESIM_INLINE auto select(const A& a, const B& b, const mask<Elems>& m) {
  return aie::select(broadcast<operand_base_type_t<A>, Elems>(a), b, m);
}

}  // namespace aie
