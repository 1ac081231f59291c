// What `v[i]` gives: a lane is part of a register and has no address.
#pragma once

#include "concepts.hpp"

namespace aie {

template <ElemBaseType T, unsigned Elems>
class vector_elem_const_ref {
 public:
  using vector_type = vector<T, Elems>;
  using parent_type = vector_type;
  using value_type = T;

  TILESIM_INLINE vector_elem_const_ref(const vector_type& v, unsigned i) : parent(v), offset(i) {}
  TILESIM_INLINE vector_elem_const_ref(const vector_elem_ref<T, Elems>& other)
      : parent(other.parent), offset(other.offset) {}

  TILESIM_INLINE T get() const { return parent.get(offset); }
  TILESIM_INLINE operator T() const { return get(); }

  const vector_type& parent;
  unsigned offset;
};

template <ElemBaseType T, unsigned Elems>
class vector_elem_ref {
 public:
  using vector_type = vector<T, Elems>;
  using parent_type = vector_type;
  using value_type = T;

  TILESIM_INLINE vector_elem_ref(vector_type& v, unsigned i) : parent(v), offset(i) {}
  vector_elem_ref(const vector_elem_ref&) = default;

  TILESIM_INLINE T get() const { return parent.get(offset); }
  TILESIM_INLINE operator T() const { return get(); }

  TILESIM_INLINE vector_elem_ref& operator=(const T& value) {
    parent.set(value, offset);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies the lane, not the reference.
  TILESIM_INLINE vector_elem_ref& operator=(const vector_elem_ref& other) {
    return *this = other.get();
  }

  vector_type& parent;
  unsigned offset;
};

namespace detail {

template <class T>
TILESIM_INLINE operand_base_type_t<T> value_of(const T& element) {
  return element;
}

}  // namespace detail

// Built-in operators would reach the lane by conversion, but ambiguously for bfloat16. As in AMD's
// API, a comparison first converts its right side to the lane's type.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_LANE_ARITHMETIC(op)                                                                \
  template <class A, class B>                                                                      \
    requires((detail::is_vector_elem_ref_v<A> || detail::is_vector_elem_ref_v<B>) && !Vector<A> && \
             !Vector<B> && !Accum<A> && !Accum<B>)                                                 \
  TILESIM_INLINE auto operator op(const A& a, const B& b) {                                        \
    return detail::value_of(a) op detail::value_of(b);                                             \
  }
#define TILESIM_LANE_COMPARISON(op)                         \
  template <class A, class B>                               \
    requires(detail::is_vector_elem_ref_v<A> && !Vector<B>) \
  TILESIM_INLINE bool operator op(const A& a, const B& b) { \
    return a.get() op typename A::value_type(b);            \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_LANE_ARITHMETIC(+)
TILESIM_LANE_ARITHMETIC(-)
TILESIM_LANE_ARITHMETIC(*)
TILESIM_LANE_ARITHMETIC(&)
TILESIM_LANE_ARITHMETIC(|)
TILESIM_LANE_ARITHMETIC(^)
TILESIM_LANE_COMPARISON(==)
TILESIM_LANE_COMPARISON(!=)
TILESIM_LANE_COMPARISON(<)
TILESIM_LANE_COMPARISON(<=)
TILESIM_LANE_COMPARISON(>)
TILESIM_LANE_COMPARISON(>=)
#undef TILESIM_LANE_ARITHMETIC
#undef TILESIM_LANE_COMPARISON

/// A shifted lane keeps its type, so bits that leave it are lost.
template <class A>
  requires detail::is_vector_elem_ref_v<A>
TILESIM_INLINE typename A::value_type operator<<(const A& a,
                                                 tilesim::OneOf<int, unsigned> auto bits) {
  return a.get() << bits;
}

template <class A>
  requires detail::is_vector_elem_ref_v<A>
TILESIM_INLINE typename A::value_type operator>>(const A& a, AnyOf<int, unsigned> auto bits) {
  return a.get() >> bits;
}

}  // namespace aie
