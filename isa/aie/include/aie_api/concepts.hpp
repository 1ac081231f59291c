// What kind of thing a type is, and what follows from an element type.
#pragma once

#include <type_traits>

#include "aie_types.hpp"

namespace aie {

template <class T>
concept ElemBaseType =
    tilesim::OneOf<T, int4, uint4, int8, uint8, int16, uint16, int32, uint32, bfloat16, float>;

template <class T>
concept DecoratedElemBaseType = ElemBaseType<std::remove_const_t<T>>;

template <class T>
concept AccumElemBaseType =
    tilesim::OneOf<T, acc16, acc24, acc32, acc40, acc48, acc56, acc64, accfloat, accauto>;

#if __AIE_ARCH__ == 21
template <class T>
concept BlockType = tilesim::OneOf<T, bfp16ebs8, bfp16ebs16>;
#else
template <class T>
concept BlockType = false;
#endif

template <class T>
concept ElemBaseOrBlockType = ElemBaseType<T> || BlockType<T>;

namespace detail {

template <class T>
inline constexpr unsigned type_bits_v =
    tilesim::OneOf<const T, const int4, const uint4> ? 4 : 8 * sizeof(T);

template <class T>
inline constexpr bool is_floating_point_v = tilesim::OneOf<T, bfloat16, float, accfloat>;

template <class T>
inline constexpr bool is_signed_v = !tilesim::OneOf<T, uint4, uint8, uint16, uint32>;

/// How many bits an accumulator tag asks for. The machine rounds that up to 32 or 64.
template <class Tag>
inline constexpr unsigned accum_min_bits_v = std::is_same_v<Tag, acc16>   ? 16
                                             : std::is_same_v<Tag, acc24> ? 24
                                             : std::is_same_v<Tag, acc40> ? 40
                                             : std::is_same_v<Tag, acc48> ? 48
                                             : std::is_same_v<Tag, acc56> ? 56
                                             : std::is_same_v<Tag, acc64> ? 64
                                                                          : 32;
template <class Tag>
inline constexpr unsigned accum_bits_v = accum_min_bits_v<Tag> <= 32 ? 32 : 64;

template <unsigned bits, bool is_signed>
using Integer = std::conditional_t<
    bits == 4, std::conditional_t<is_signed, int4, uint4>,
    std::conditional_t<bits == 8, std::conditional_t<is_signed, int8, uint8>,
                       std::conditional_t<bits == 16, std::conditional_t<is_signed, int16, uint16>,
                                          std::conditional_t<is_signed, int32, uint32>>>>;
template <class T>
using Wider = Integer<type_bits_v<T> * 2, is_signed_v<T>>;
template <class T>
using Narrower = Integer<type_bits_v<T> / 2, is_signed_v<T>>;
template <class T>
using Unsigned = Integer<type_bits_v<T>, false>;

/// The accumulator that a product of an A and a B goes to, unless the caller names one.
template <class A, class B = A>
using default_accum_tag_t = std::conditional_t<
    is_floating_point_v<A> || BlockType<A>, accfloat,
    std::conditional_t<(type_bits_v<A> < 32 && type_bits_v<B> < 32), acc32,
                       std::conditional_t<type_bits_v<A> == type_bits_v<B>, acc64, acc48>>>;

template <class Tag, class A, class B = A>
using accum_tag_or_default_t =
    std::conditional_t<std::is_same_v<Tag, accauto>, default_accum_tag_t<A, B>, Tag>;

}  // namespace detail

template <class T>
inline constexpr unsigned native_vector_length_v =
    512 / (AccumElemBaseType<T> ? detail::accum_bits_v<T> : detail::type_bits_v<T>);

template <ElemBaseType T, unsigned Elems = native_vector_length_v<T>>
class vector;
template <AccumElemBaseType Tag, unsigned Elems>
class accum;
template <unsigned Elems>
class mask;
template <BlockType T, unsigned Elems>
class block_vector;
template <ElemBaseType T, unsigned Elems>
class vector_elem_ref;
template <ElemBaseType T, unsigned Elems>
class vector_elem_const_ref;

namespace detail {

template <class T>
inline constexpr bool is_vector_v = false;
template <class T, unsigned Elems>
inline constexpr bool is_vector_v<vector<T, Elems>> = true;

template <class T>
inline constexpr bool is_accum_v = false;
template <class Tag, unsigned Elems>
inline constexpr bool is_accum_v<accum<Tag, Elems>> = true;

template <class T>
inline constexpr bool is_mask_v = false;
template <unsigned Elems>
inline constexpr bool is_mask_v<mask<Elems>> = true;

template <class T>
inline constexpr bool is_block_vector_v = false;
template <class T, unsigned Elems>
inline constexpr bool is_block_vector_v<block_vector<T, Elems>> = true;

template <class T>
inline constexpr bool is_vector_elem_ref_v = false;
template <class T, unsigned Elems>
inline constexpr bool is_vector_elem_ref_v<vector_elem_ref<T, Elems>> = true;
template <class T, unsigned Elems>
inline constexpr bool is_vector_elem_ref_v<vector_elem_const_ref<T, Elems>> = true;

}  // namespace detail

template <class T>
concept Vector = detail::is_vector_v<T>;
template <class T>
concept RealVector = Vector<T>;
template <class T>
concept BlockVector = detail::is_block_vector_v<T>;
template <class T>
concept Accum = detail::is_accum_v<T>;
template <class T>
concept Mask = detail::is_mask_v<T>;
template <class T>
concept Elem = ElemBaseType<T> || detail::is_vector_elem_ref_v<T>;
template <class T>
concept RealElem = Elem<T>;
template <class T>
concept ArithmeticType = Elem<T> || Vector<T> || Accum<T>;

/// Wrappers such as op_neg(v, true), which expr.hpp defines.
template <class T>
inline constexpr bool is_op_v = requires { T::operation; };

template <class T>
concept ElemOrOp = Elem<T> || (is_op_v<T> && Elem<typename T::result_type>);
template <class T>
concept VectorOrOp = Vector<T> || (is_op_v<T> && Vector<typename T::result_type>);
template <class T>
concept AccumOrOp = Accum<T> || (is_op_v<T> && Accum<typename T::result_type>);
template <class T>
concept BlockVectorOp = is_op_v<T> && BlockVector<typename T::result_type>;

/// The element behind an element reference, or the element or accumulator behind a wrapper.
template <class T>
struct operand_base_type : std::type_identity<T> {};
template <class T>
  requires(detail::is_vector_elem_ref_v<T> || is_op_v<T>)
struct operand_base_type<T> : std::type_identity<typename T::value_type> {};
template <class T>
using operand_base_type_t = typename operand_base_type<std::remove_cvref_t<T>>::type;

/// What an operand amounts to once references are read and wrappers applied.
template <class T>
struct result_type : operand_base_type<T> {};
template <class T>
  requires is_op_v<T>
struct result_type<T> : std::type_identity<typename T::result_type> {};
template <class T>
using result_type_t = typename result_type<T>::type;

namespace detail {

template <class T>
concept IntegerVector = Vector<T> && !T::is_floating_point();

template <class T>
concept FloatScalar = tilesim::OneOf<T, bfloat16, float>;

/// A vector V, or one element of V's own type that stands for all its lanes.
template <class T, class V>
concept OperandFor =
    Vector<V> && (std::is_same_v<T, V> ||
                  (Elem<T> && std::is_same_v<operand_base_type_t<T>, typename V::value_type>));

/// The two operands of an elementwise function, of which one may be an element.
template <class A, class B>
concept Operands = OperandFor<A, B> || OperandFor<B, A>;

template <class A, class B>
using VectorAmong = std::conditional_t<Vector<A>, A, B>;

template <class A, class B>
concept IntegerOperands = Operands<A, B> && IntegerVector<VectorAmong<A, B>>;

}  // namespace detail
}  // namespace aie
