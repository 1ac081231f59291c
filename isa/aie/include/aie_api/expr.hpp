// Wrappers such as op_neg(v, flag). A function that can fold one into its instruction does so, and
// any other applies it first, by calling it.
#pragma once

#include "min_max.hpp"
#include "sign.hpp"

namespace aie {

enum class Operation { None, Acc_Add, Acc_Sub, Abs, Conj, Transpose, Max, Min, Sign, Zero, Neg };

namespace detail {

/// As in AMD's API, a wrapped vector's `value_type` is its element, and an accumulator's is itself.
template <class Result>
struct WrappedValue : std::type_identity<Result> {};
template <class Result>
  requires(Vector<Result> || BlockVector<Result> || SparseVector<Result>)
struct WrappedValue<Result> : std::type_identity<typename Result::value_type> {};

template <class Parent, Operation Op>
class Wrapper {
 public:
  using parent1_type = Parent;
  using result_type = result_type_t<Parent>;
  using value_type = typename WrappedValue<result_type>::type;

  static constexpr Operation operation = Op;
  static constexpr bool is_operation_none() { return Op == Operation::None; }
  static constexpr bool is_operation(auto... choices) {
    return !is_operation_none() && ((Op == choices) || ...);
  }
  static constexpr bool is_operation_not(auto... choices) {
    return !is_operation_none() && !is_operation(choices...);
  }

  static constexpr unsigned size() {
    if constexpr (Elem<result_type>) {
      return 1;
    } else {
      return result_type::size();
    }
  }

  TILESIM_INLINE Wrapper(const Parent& parent) : parent_(parent) {}

  /// The innermost operand, under any other wrappers.
  TILESIM_INLINE auto parent1() const {
    if constexpr (is_op_v<Parent>) {
      return parent_.parent1();
    } else {
      return parent_;
    }
  }

 private:
  Parent parent_;
};

/// An operand with its wrapper, if any, applied.
template <class T>
TILESIM_INLINE result_type_t<T> evaluated(const T& operand) {
  if constexpr (is_op_v<T>) {
    return operand();
  } else {
    return operand;
  }
}

}  // namespace detail

template <class Parent, Operation Op>
struct unary_op : detail::Wrapper<Parent, Op> {
  using detail::Wrapper<Parent, Op>::Wrapper;

  TILESIM_INLINE result_type_t<Parent> operator()() const {
    static_assert(Op != Operation::Transpose, "only a matrix multiply takes op_transpose");
    if constexpr (Op == Operation::Abs) {
      return aie::abs(this->parent1());
    } else if constexpr (Op == Operation::Conj) {
      return aie::conj(this->parent1());
    } else {
      return this->parent1();
    }
  }
};

template <class Parent1, class Parent2, Operation Op>
struct binary_op : detail::Wrapper<Parent1, Op> {
  using parent2_type = Parent2;

  TILESIM_INLINE binary_op(const Parent1& first, const Parent2& second)
      : detail::Wrapper<Parent1, Op>(first), second_(second) {}

  TILESIM_INLINE Parent2 parent2() const { return second_; }

  TILESIM_INLINE result_type_t<Parent1> operator()() const {
    using Result = result_type_t<Parent1>;
    static_assert(Op != Operation::Sign, "this function does not take op_sign");
    const Result first = this->parent1();
    if constexpr (Op == Operation::Max) {
      return aie::max(first, detail::evaluated(second_));
    } else if constexpr (Op == Operation::Min) {
      return aie::min(first, detail::evaluated(second_));
    } else if constexpr (Op == Operation::Zero) {
      return second_ ? zeros<typename Result::value_type, Result::size()>() : first;
    } else {
      return second_ ? aie::neg(first) : first;
    }
  }

 private:
  Parent2 second_;
};

template <class T>
TILESIM_INLINE unary_op<T, Operation::None> op_none(const T& operand) {
  return {operand};
}
template <class T>
TILESIM_INLINE auto op_or_none(const T& operand) {
  if constexpr (is_op_v<T>) {
    return operand;
  } else {
    return op_none(operand);
  }
}
template <Accum Acc>
TILESIM_INLINE unary_op<Acc, Operation::Acc_Add> op_add(const Acc& acc) {
  return {acc};
}
template <Accum Acc>
TILESIM_INLINE unary_op<Acc, Operation::Acc_Sub> op_sub(const Acc& acc) {
  return {acc};
}
template <class T>
  requires(VectorOrOp<T> || ElemOrOp<T>)
TILESIM_INLINE unary_op<T, Operation::Abs> op_abs(const T& operand) {
  return {operand};
}
template <class T>
  requires(ComplexVector<result_type_t<T>> || ComplexElem<result_type_t<T>>)
TILESIM_INLINE unary_op<T, Operation::Conj> op_conj(const T& operand) {
  return {operand};
}
template <BlockVector V>
TILESIM_INLINE unary_op<V, Operation::Transpose> op_transpose(const V& v) {
  return {v};
}
template <class T>
  requires(!detail::is_floating_point_v<typename T::value_type> &&
           !detail::is_complex_v<typename T::value_type>)
TILESIM_INLINE binary_op<T, bool, Operation::Sign> op_sign(const T& operand, bool is_signed) {
  return {operand, is_signed};
}
template <Accum Acc>
TILESIM_INLINE binary_op<Acc, bool, Operation::Zero> op_zero(const Acc& acc, bool to_zero) {
  return {acc, to_zero};
}
template <class T>
TILESIM_INLINE binary_op<T, bool, Operation::Neg> op_neg(const T& operand, bool to_negate) {
  return {operand, to_negate};
}
template <VectorOrOp A, VectorOrOp B>
TILESIM_INLINE binary_op<A, B, Operation::Min> op_min(const A& a, const B& b) {
  return {a, b};
}
template <VectorOrOp A, VectorOrOp B>
TILESIM_INLINE binary_op<A, B, Operation::Max> op_max(const A& a, const B& b) {
  return {a, b};
}

template <class T>
inline constexpr bool is_binary_op_v = is_op_v<T> && requires { typename T::parent2_type; };
template <class T>
inline constexpr bool is_unary_op_v = is_op_v<T> && !is_binary_op_v<T>;
template <class T>
inline constexpr bool is_elem_op_v = is_op_v<T> && ElemOrOp<T>;
template <class T>
inline constexpr bool is_vector_op_v = is_op_v<T> && VectorOrOp<T>;
template <class T>
inline constexpr bool is_accum_op_v = is_op_v<T> && AccumOrOp<T>;

namespace detail {

template <class T, Operation Op>
concept Wrapped = is_op_v<T> && T::operation == Op;

}  // namespace detail

// The conversions that take their operand's signedness from op_sign.

template <VectorOrOp V>
TILESIM_INLINE auto unpack(const V& v) {
  if constexpr (detail::Wrapped<V, Operation::Sign>) {
    return v.parent1().unpack_sign(v.parent2());
  } else {
    return detail::evaluated(v).unpack();
  }
}

template <VectorOrOp V>
TILESIM_INLINE auto pack(const V& v) {
  if constexpr (detail::Wrapped<V, Operation::Sign>) {
    return v.parent1().pack_sign(v.parent2());
  } else {
    return detail::evaluated(v).pack();
  }
}

template <ElemBaseOrBlockType T, AccumOrOp Acc>
TILESIM_INLINE auto to_vector(const Acc& acc, int shift = 0) {
  if constexpr (detail::Wrapped<Acc, Operation::Sign>) {
    return acc.parent1().template to_vector_sign<T>(acc.parent2(), shift);
  } else if constexpr (BlockType<T>) {
    return detail::evaluated(acc).template to_vector<T>();
  } else {
    return detail::evaluated(acc).template to_vector<T>(shift);
  }
}

template <AccumElemBaseType Tag, VectorOrOp V>
TILESIM_INLINE accum<Tag, V::size()> from_vector(const V& v, int shift = 0) {
  if constexpr (detail::Wrapped<V, Operation::Sign>) {
    return detail::shifted_up<Tag>(v.parent1(), shift, v.parent2());
  } else {
    return accum<Tag, V::size()>(detail::evaluated(v), shift);
  }
}

}  // namespace aie
