// What kind of thing a type is, and what follows from an element type.
#pragma once

#include <type_traits>

#include "aie_types.hpp"

namespace aie {

template <class T, class U>
concept SameAs = std::is_same_v<T, U>;
template <class T, class... Choices>
concept AnyOf = tilesim::OneOf<T, Choices...>;
template <class From, class To>
concept ConvertibleTo = std::is_convertible_v<From, To>;

namespace detail {

template <class T>
concept ComplexType = AnyOf<T, cint16, cint32, cfloat, cbfloat16>;
template <class T>
concept ComplexTag = AnyOf<T, cacc16, cacc24, cacc32, cacc40, cacc48, cacc56, cacc64, caccfloat>;
template <class T>
inline constexpr bool is_complex_v = ComplexType<T> || ComplexTag<T>;

/// The type of a real or imaginary part, or a real type itself.
template <class T>
struct ComponentOf : std::type_identity<T> {};
template <ComplexType T>
struct ComponentOf<T> : std::type_identity<decltype(T::real)> {};
template <ComplexTag T>
struct ComponentOf<T> : std::conditional<SameAs<T, caccfloat>, accfloat, acc64> {};
template <class T>
using Component = typename ComponentOf<T>::type;

/// Stops a complex vector or accumulator that this build cannot have.
template <class T>
constexpr bool is_available() {
  static_assert(!is_complex_v<T> || __AIE_API_COMPLEX_VECTOR_SUPPORT__,
                "Peano has no complex vectors; for a kernel that Chess will compile, pass "
                "-D__AIE_API_COMPLEX_VECTOR_SUPPORT__=1");
  static_assert(tilesim::is_aie2 || !AnyOf<T, cfloat, cbfloat16, caccfloat>,
                "AIE2P has no vectors of complex floats");
  return true;
}

}  // namespace detail

template <class T>
concept ElemBaseType =
    detail::ComplexType<T> ||
    tilesim::OneOf<T, int4, uint4, int8, uint8, int16, uint16, int32, uint32, bfloat16, float>;

template <class T>
concept DecoratedElemBaseType = ElemBaseType<std::remove_const_t<T>>;

template <class T>
concept AccumElemBaseType =
    detail::ComplexTag<T> ||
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
template <class T>
concept DecoratedElemBaseOrBlockType = ElemBaseOrBlockType<std::remove_const_t<T>>;

namespace detail {

template <class T>
inline constexpr unsigned type_bits_v =
    tilesim::OneOf<const T, const int4, const uint4> ? 4 : 8 * sizeof(T);

template <class T>
inline constexpr bool is_floating_point_v = AnyOf<Component<T>, bfloat16, float, accfloat>;

template <class T>
inline constexpr bool is_signed_v = !tilesim::OneOf<T, uint4, uint8, uint16, uint32>;

/// How many bits an accumulator tag asks for. The machine rounds that up to 32 or 64.
template <class Tag>
inline constexpr unsigned accum_min_bits_v = AnyOf<Tag, acc16, cacc16>   ? 16
                                             : AnyOf<Tag, acc24, cacc24> ? 24
                                             : AnyOf<Tag, acc40, cacc40> ? 40
                                             : AnyOf<Tag, acc48, cacc48> ? 48
                                             : AnyOf<Tag, acc56, cacc56> ? 56
                                             : AnyOf<Tag, acc64, cacc64> ? 64
                                                                         : 32;
template <class Tag>
inline constexpr unsigned accum_bits_v = accum_min_bits_v<Component<Tag>> <= 32 ? 32 : 64;
template <class Tag>
inline constexpr unsigned accum_lane_bits_v = accum_bits_v<Tag> * (is_complex_v<Tag> ? 2 : 1);

template <unsigned bits, bool is_signed>
using Integer = std::conditional_t<
    bits == 4, std::conditional_t<is_signed, int4, uint4>,
    std::conditional_t<bits == 8, std::conditional_t<is_signed, int8, uint8>,
                       std::conditional_t<bits == 16, std::conditional_t<is_signed, int16, uint16>,
                                          std::conditional_t<is_signed, int32, uint32>>>>;
template <class T>
using Wider =
    std::conditional_t<ComplexType<T>, cint32, Integer<type_bits_v<T> * 2, is_signed_v<T>>>;
template <class T>
using Narrower =
    std::conditional_t<ComplexType<T>, cint16, Integer<type_bits_v<T> / 2, is_signed_v<T>>>;
template <class T>
using Unsigned = std::conditional_t<type_bits_v<T> == 64, uint64_t, Integer<type_bits_v<T>, false>>;

/// The accumulator that a product of an A and a B goes to, unless the caller names one.
template <class A, class B>
constexpr auto default_accum_tag() {
  constexpr unsigned a_bits = type_bits_v<Component<A>>, b_bits = type_bits_v<Component<B>>;
  constexpr bool complex = ComplexType<A> || ComplexType<B>, words = a_bits == 32 && b_bits == 32;
  if constexpr (is_floating_point_v<A> || BlockType<A>) {
    return std::conditional_t<complex, caccfloat, accfloat>{};
  } else if constexpr (complex) {
    return std::conditional_t<words, cacc64, cacc48>{};
  } else if constexpr (a_bits < 32 && b_bits < 32) {
    return acc32{};
  } else {
    return std::conditional_t<words, acc64, acc48>{};
  }
}
template <class A, class B = A>
using default_accum_tag_t = decltype(default_accum_tag<A, B>());

template <class Tag, class A, class B = A>
using accum_tag_or_default_t =
    std::conditional_t<std::is_same_v<Tag, accauto>, default_accum_tag_t<A, B>, Tag>;

}  // namespace detail

template <class T>
inline constexpr unsigned native_vector_length_v =
    512 / (AccumElemBaseType<T> ? detail::accum_lane_bits_v<T> : detail::type_bits_v<T>);

template <ElemBaseType T, unsigned Elems = native_vector_length_v<T>>
class vector;
template <AccumElemBaseType Tag, unsigned Elems>
class accum;
template <unsigned Elems>
class mask;
template <BlockType T, unsigned Elems>
class block_vector;
template <ElemBaseType T, unsigned Elems = native_vector_length_v<T>>
class sparse_vector;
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
inline constexpr bool is_sparse_vector_v = false;
template <class T, unsigned Elems>
inline constexpr bool is_sparse_vector_v<sparse_vector<T, Elems>> = true;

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
concept RealVector = Vector<T> && T::is_real();
template <class T>
concept ComplexVector = Vector<T> && T::is_complex();
template <class T>
concept ComplexIntegralVector = ComplexVector<T> && T::is_integral();
template <class T>
concept ComplexFloatVector = ComplexVector<T> && T::is_floating_point();
template <class T>
concept SparseVector = detail::is_sparse_vector_v<T>;
template <class T>
concept BlockVector = detail::is_block_vector_v<T>;
template <class T>
concept Accum = detail::is_accum_v<T>;
template <class T>
concept Mask = detail::is_mask_v<T>;
template <class T>
concept Elem = ElemBaseType<T> || detail::is_vector_elem_ref_v<T>;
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
concept SparseVectorOrOp = SparseVector<T> || (is_op_v<T> && SparseVector<typename T::result_type>);
template <class T>
concept BlockVectorOp = is_op_v<T> && BlockVector<typename T::result_type>;
template <class T>
concept BlockVectorOrOp = BlockVector<T> || BlockVectorOp<T>;
template <class T>
concept RegularOrBlockVector = Vector<T> || BlockVector<T>;
template <class T>
concept RegularOrBlockVectorOrOp = VectorOrOp<T> || BlockVectorOrOp<T>;

/// The element behind an element reference, or the element or accumulator behind a wrapper.
template <class T>
struct operand_base_type : std::type_identity<T> {};
template <class T>
  requires(detail::is_vector_elem_ref_v<T> || is_op_v<T>)
struct operand_base_type<T> : std::type_identity<typename T::value_type> {};
template <class T>
using operand_base_type_t = typename operand_base_type<std::remove_cvref_t<T>>::type;

template <class T>
concept ComplexElem = Elem<T> && detail::ComplexType<operand_base_type_t<T>>;
template <class T>
concept RealElem = Elem<T> && !ComplexElem<T>;

/// What an operand amounts to once references are read and wrappers applied.
template <class T>
struct result_type : operand_base_type<T> {};
template <class T>
  requires is_op_v<T>
struct result_type<T> : std::type_identity<typename T::result_type> {};
template <class T>
using result_type_t = typename result_type<T>::type;

template <class A, class B>
inline constexpr bool is_valid_elem_op_v = SameAs<operand_base_type_t<A>, operand_base_type_t<B>>;
template <Vector A, Vector B>
inline constexpr bool is_same_vector_v = SameAs<A, B>;
template <Accum A, Accum B>
inline constexpr bool is_same_accum_v = SameAs<A, B>;

template <class To, class From>
concept PackableFrom =
    ElemBaseType<To> && ElemBaseType<From> && !detail::is_floating_point_v<To> &&
    !detail::is_floating_point_v<From> && detail::is_complex_v<To> == detail::is_complex_v<From> &&
    detail::type_bits_v<To> < detail::type_bits_v<From>;
template <class To, class From>
concept UnpackableFrom = PackableFrom<From, To>;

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
