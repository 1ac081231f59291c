// Stands where AMD's aie.hpp would. It has the names that tilesim's wrapper attaches to, and next
// to no arithmetic: each result need only depend on the operands, for a finding to stay alive.
#pragma once

#include <algorithm>
#include <tuple>

#define __AIE_API_AIE__HPP__  // NOLINT(bugprone-reserved-identifier)

namespace aie {

template <class T, unsigned N>
struct vector {
  using value_type = T;
  using Native = tilesim::Vector<T, N * sizeof(T)>;
  Native lanes;

  static constexpr unsigned size() { return N; }
  static constexpr unsigned type_bits() { return 8 * sizeof(T); }
  static constexpr unsigned bits() { return N * type_bits(); }
  static constexpr bool is_signed() { return __is_signed(T); }
  TILESIM_INLINE Native to_native() const { return lanes; }
  template <class U>
  TILESIM_INLINE auto cast_to() const {
    return __builtin_bit_cast(vector<U, sizeof(Native) / sizeof(U)>, *this);
  }
  template <unsigned M>
  TILESIM_INLINE vector<T, M> extract(unsigned i) const {
    return ((const vector<T, M>*)this)[i];
  }
  template <unsigned M>
  TILESIM_INLINE void insert(unsigned i, vector<T, M> part) {
    ((vector<T, M>*)this)[i] = part;
  }
};

template <class T, unsigned N>
vector<T, N> broadcast(T lane) {
  return {tilesim::Vector<T, N * sizeof(T)>{} + lane};
}
template <>
inline vector<bfloat16, 32> broadcast(bfloat16 lane) {
  return {::broadcast_bfloat16(lane)};
}

template <class T>
concept Vector = requires { T::bits(); };
template <class T>
concept Elem = !Vector<T>;
template <class, class>
inline constexpr bool is_valid_elem_op_v = true;
enum class aie_dm_resource { none };

/// A number that depends on every bit of the operands.
TILESIM_INLINE unsigned digest(const auto&... operands) {
  const auto of = []<class T>(const T& operand) __attribute__((always_inline)) {
    if constexpr (Vector<T>)
      return __builtin_reduce_xor((tilesim::Vector<unsigned, sizeof(T)>)operand.lanes);
    else
      return unsigned(operand);
  };
  return (of(operands) + ...);
}

template <unsigned N>
using mask = unsigned;
#define COMPARISON(name)                                 \
  template <class A, class B>                            \
  TILESIM_INLINE unsigned name(const A& a, const B& b) { \
    return digest(a, b);                                 \
  }
COMPARISON(lt)
COMPARISON(ge)
COMPARISON(eq)
COMPARISON(neq)

template <class V>
typename V::value_type reduce_add(const V& v) {
  return __builtin_reduce_add(v.lanes);
}

enum class Operation { Abs, Conj, Min, Max, Neg };
template <class V, Operation>
struct unary_op {
  V v;
  V parent1() const { return v; }
};
template <class V, class Other, Operation op>
struct binary_op : unary_op<V, op> {
  Other other;
  Other parent2() const { return other; }
};

template <int>
struct mmul {
  static TILESIM_INLINE unsigned mul(auto a) {
    return digest(a.parent1(), detail::get_mul_sign(a));
  }
};
unsigned mul(auto a) { return digest(a.parent1(), detail::get_mul_sign(a)); }

enum class tbs_mode { default_mode };
enum class data_layout { row_major };
struct contiguous_dim {};
template <unsigned, class, unsigned, data_layout, class Levels, bool>
struct tensor_descriptor {};
template <aie_dm_resource = {}, tbs_mode = {}, class T, class Descriptor>
unsigned make_tensor_buffer_stream(T* base, const Descriptor&) {
  return *(const int8*)base;
}

struct sliding_window_dim_1d {
  int inc1;
};
struct sliding_window_dim_2d {
  int inc1, inc2, num1;
};
struct sliding_window_dim_3d {
  int inc1, inc2, inc3, num1, num2;
};

namespace detail {

template <class T>
inline constexpr bool is_signed_v = __is_signed(T);
template <class T>
inline constexpr unsigned type_bits_v = 8 * sizeof(T);
enum class ElementaryOp { Float2Fix };
enum class MulMacroOp { Mul, NegMul };

// NOLINTBEGIN(bugprone-macro-parentheses)
#define LAYERS(name, parameters, ...)                         \
  template <SPREAD parameters>                                \
  struct name##_impl {                                        \
    template <MulMacroOp = MulMacroOp::Mul>                   \
    static TILESIM_INLINE auto run(const auto&... operands) { \
      return RESULT(digest(operands...));                     \
    }                                                         \
  };                                                          \
  template <SPREAD parameters>                                \
  struct name : name##_impl<__VA_ARGS__> {};
// NOLINTEND(bugprone-macro-parentheses)
#define SPREAD(...) __VA_ARGS__
#define RESULT unsigned
LAYERS(elementary_bits, (ElementaryOp op, unsigned n, class To, class From), op, n, To, From)
LAYERS(elementary_vector_bits, (ElementaryOp op, unsigned n, class To, class From, unsigned m), op,
       n, To, From, m)
LAYERS(mul_bits, (MulMacroOp op, unsigned n, unsigned a, class A, unsigned b, class B), op, n, a, A,
       b, B)
LAYERS(sliding_mul_ch_bits,
       (unsigned l, unsigned c, unsigned p, int s, int x, int y, unsigned n, unsigned a, unsigned b,
        class A, class B),
       l, c, p, s, x, y, n, a, b, A, B)
#undef RESULT
#define RESULT broadcast<unsigned long long, 32>
LAYERS(sliding_mul_bits,
       (unsigned l, unsigned p, int s, int x, int y, unsigned n, unsigned a, unsigned b, class A,
        class B),
       l, p, s, x, y, n, a, b, A, B)

template <class T, unsigned N, class Steps, aie_dm_resource = aie_dm_resource::none>
class sliding_window_buffer_stream {
 public:
  using value_type = vector<T, N>;
  sliding_window_buffer_stream(T* start, const Steps&) : first_(*start) {}
  value_type pop() { return broadcast<T, N>(first_++); }

 private:
  T first_;
};

}  // namespace detail
}  // namespace aie
