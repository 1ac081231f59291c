// A matrix B in which two of each four elements are zero, held by columns. Only mmul reads one.
#pragma once

#include "detail/fifo_stream.hpp"
#include "detail/multiplier.hpp"

namespace aie {

template <ElemBaseType T, unsigned Elems>
class sparse_vector {
  static constexpr unsigned count = Elems * detail::type_bits_v<T> / 1024;
  static_assert(detail::type_bits_v<T> <= 16 && !detail::is_complex_v<T> &&
                    (count == 1 || (count == 2 && detail::type_bits_v<T> > 4)),
                "a sparse vector holds 1024 bits, or 2048 of 8- or 16-bit elements");
  static_assert(tilesim::is_aie2 || !detail::is_floating_point_v<T>,
                "AIE2P has no sparse vectors of floats");
  using Data = tilesim::Vector<detail::LaneFor<T>, 64>;
  using TwoPairs = tilesim::sparse::TwoPairs<Data>;

  template <ElemBaseType, unsigned>
  friend class sparse_vector;

 public:
  using value_type = T;
  using native_type = tilesim::sparse::Pair<Data>;
  using native_pointer_type = tilesim::sparse::Stored<
      std::conditional_t<tilesim::is_aie2p && count == 2, TwoPairs, native_type>>;

  static constexpr unsigned type_bits() { return detail::type_bits_v<T>; }
  static constexpr unsigned size() { return Elems; }
  static constexpr unsigned sparsity_ratio() { return 2; }
  static constexpr unsigned bits() { return Elems * type_bits(); }
  static constexpr unsigned bytes() { return bits() / 8; }
  static constexpr unsigned mask_bits() { return bytes(); }
  static constexpr unsigned memory_bits() { return bits() / 2 + mask_bits(); }
  static constexpr unsigned memory_bytes() { return memory_bits() / 8; }
  static constexpr bool is_signed() { return detail::is_signed_v<T>; }
  static constexpr bool is_complex() { return false; }
  static constexpr bool is_floating_point() { return detail::is_floating_point_v<T>; }
  static constexpr bool is_integral() { return !is_floating_point(); }

  TILESIM_INLINE sparse_vector() {}
  TILESIM_INLINE sparse_vector(const native_type& native)
    requires(count == 1)
      : parts_{native} {}
  TILESIM_INLINE sparse_vector(const TwoPairs& native)
    requires(count == 2)
      : parts_{native.halves[0], native.halves[1]} {}

  TILESIM_INLINE operator native_type() const
    requires(count == 1)
  {
    return parts_[0];
  }

  template <unsigned ElemsIn>
  TILESIM_INLINE sparse_vector& insert(unsigned index, const sparse_vector<T, ElemsIn>& part) {
    detail::require(index < Elems / ElemsIn);
    unroll_times<sparse_vector<T, ElemsIn>::count>(
        [&](unsigned i) { parts_[index + i] = part.parts_[i]; });
    return *this;
  }

  template <unsigned ElemsOut>
    requires(2 * ElemsOut == Elems)
  TILESIM_INLINE sparse_vector<T, ElemsOut> extract(unsigned index) const {
    return parts_[index];
  }

  /// The two places of each group that may hold something.
  TILESIM_INLINE vector<T, Elems / 2> extract_data() const {
    vector<T, Elems / 2> data;
    unroll_times<count>([&](unsigned i) { data.insert(i, vector<T>(parts_[i].data)); });
    return data;
  }

 private:
  native_type parts_[count];
};

#if __AIE_ARCH__ == 20

template <DecoratedElemBaseType T, unsigned Elems, aie_dm_resource = aie_dm_resource::none>
class sparse_vector_input_buffer_stream {
 public:
  using elem_type = std::remove_const_t<T>;
  using vector_type = sparse_vector<elem_type, Elems>;
  using value_type = vector_type;

  TILESIM_INLINE sparse_vector_input_buffer_stream(const T* address)
      : next_((typename vector_type::native_pointer_type*)address) {
    ::sparse_reset(next_);
    unroll_times<3>([this] { ::sparse_fill(next_); });
  }

  TILESIM_INLINE vector_type pop() {
    constexpr unsigned parts = vector_type::bits() / 1024;
    // AMD's API counts on one fill for four pops, which take two words more than they load.
    if (!detail::known(pops_since_fill_ != 0))
      tilesim::sparse::fill<2>(next_, tilesim::stream::held_at(next_));
    pops_since_fill_ = (pops_since_fill_ + 1) % (4 / parts);
    vector_type v;
    unroll_times<parts>([&](unsigned i) {
      v.insert(i, sparse_vector<elem_type, Elems / parts>(::sparse_pop(next_)));
    });
    return v;
  }
  TILESIM_INLINE sparse_vector_input_buffer_stream& operator>>(vector_type& v) {
    v = pop();
    return *this;
  }

 private:
  typename vector_type::native_pointer_type* next_;
  unsigned pops_since_fill_ = 0;
};

#else

template <DecoratedElemBaseType T, unsigned Elems, aie_dm_resource = aie_dm_resource::none>
class sparse_vector_input_buffer_stream
    : public detail::FifoReader<sparse_vector<std::remove_const_t<T>, Elems>> {
 public:
  TILESIM_INLINE sparse_vector_input_buffer_stream(const T* address)
      : sparse_vector_input_buffer_stream::FifoReader(address) {}
};

#endif

namespace detail {

/// Tile `index` of a product whose mode is S. Tiles run down the rows, or along the columns.
template <Shape S, class A, SparseVector B>
TILESIM_INLINE auto sparse_tile(const A& a, const B& b, unsigned index, Controls c,
                                const auto&... sum) {
  constexpr unsigned lanes = std::max(S.a_count(), native_vector_length_v<typename A::value_type>);
  const auto x = [&]() __attribute__((always_inline)) {
    if constexpr (A::size() <= S.a_count())
      return a.template grow<lanes>().to_native();
    else if constexpr (A::size() == lanes)
      return shuffle_down(a, index * S.a_count()).to_native();
    else
      return a.template extract<lanes>(index).to_native();
  }();
  const auto popped = [&]() __attribute__((always_inline)) -> typename B::native_type {
    if constexpr (B::size() > S.b_count())
      return b.template extract<S.b_count()>(index);
    else
      return b;
  }();

#define TILESIM_SPARSE_MODE(shape, name, ...)                                                  \
  if constexpr (S == Shape::shape) {                                                           \
    if constexpr (sizeof...(sum) == 0)                                                         \
      return accum(::mul_##name(__VA_ARGS__));                                                 \
    else if constexpr (A::is_floating_point())                                                 \
      return accum(::mac_##name##_conf(__VA_ARGS__, sum.to_native()..., c.zero_sum, 0, 0));    \
    else                                                                                       \
      return accum(::mac_##name##_conf(__VA_ARGS__, sum.to_native()..., c.zero_sum, 0, 0, 0)); \
  }
#if __AIE_ARCH__ == 20
  const auto y = ::shuffle(popped, B::type_bits() == 8 ? T8_8x8
                                   : S.columns == 8    ? T16_8x4
                                                       : T16_4x8);
  TILESIM_SPARSE_MODE(matrix(4, 16, 8), 4x16_16x8, x, c.a_signed, y, c.b_signed)
  TILESIM_SPARSE_MODE(matrix(2, 16, 8), 2x16_16x8, x, c.a_signed, y, c.b_signed)
  TILESIM_SPARSE_MODE(matrix(2, 8, 8), 2x8_8x8, x, c.a_signed, y, c.b_signed)
  TILESIM_SPARSE_MODE(matrix(4, 16, 4), 4x16_16x4, x, y)
#else
  TILESIM_SPARSE_MODE(matrix(8, 16, 8), 8x16_16x8T, x, c.a_signed, popped, c.b_signed)
  TILESIM_SPARSE_MODE(matrix(4, 16, 8), 4x16_16x8T, x, c.a_signed, popped, c.b_signed)
  TILESIM_SPARSE_MODE(matrix(4, 8, 8), 4x8_8x8T, x, c.a_signed, popped, c.b_signed)
#endif
#undef TILESIM_SPARSE_MODE
}

}  // namespace detail

}  // namespace aie
