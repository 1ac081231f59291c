// A matrix product as passes through the multiplier.
#pragma once

#include "../block_vector.hpp"
#include "../sparse_vector.hpp"
#include "../transpose.hpp"
#include "complex_product.hpp"
#include "mmul_shapes.hpp"

namespace aie::detail {

/// A column of `Rows` elements that repeats along a vector, with each element's copies together.
template <unsigned Rows, class V>
TILESIM_INLINE V spread_column(const V& column) {
  return transposed(column, V::size() / Rows);
}

/// A spread column times a row that repeats along a vector.
template <class V>
TILESIM_INLINE auto outer_product(const V& spread, const V& row, Controls c, const auto&... sum) {
  using Acc = accum<accfloat, V::size()>;
  if constexpr (V::type_bits() == 32 &&
                (tilesim::is_aie2 ? sizeof...(sum) == 0 : V::size() == 16)) {
    return in_pieces<16>(
        [&](const auto& x, const auto& y) -> accum<accfloat, 16> {
          // Unlike aie::mul, this intrinsic obeys AIE2's accuracy macros.
          if constexpr (sizeof...(sum) == 0)
            return ::mul_elem_16(x.to_native(), y.to_native());
          else
            return multiply<Shape::elementwise(16)>(x, y, c, sum...);
        },
        spread, row);
  } else {
    return elementwise_product<Acc>(spread, row, c, sum...);
  }
}

#if __AIE_ARCH__ == 20

template <Shape S, class V>
TILESIM_INLINE accum<accfloat, 16> float_matrix(const V& a, const V& b, Controls c,
                                                const auto&... sum) {
  if constexpr (V::type_bits() == 16) {
    return multiply<S>(a, b, c, sum...);
  } else if constexpr (sizeof...(sum) == 0) {
    return ::mul_4x8_8x4(a.to_native(), b.to_native());
  } else {
    // Taken to be what Peano's elementwise _conf forms are: a safe product, then an add.
    const accum product = ::mul_4x8_8x4_accuracy_safe(a.to_native(), b.to_native());
    return c.zero_sum ? product : quiet_sum<false>(product, sum...);
  }
}

#else

/// A register filled with the group of `Count` lanes that has this index.
template <unsigned Count, class T, unsigned Elems>
TILESIM_INLINE vector<T> repeated_group(const vector<T, Elems>& v, unsigned index) {
  constexpr unsigned groups = vector<T>::size() / Count;
  const auto holder = v.template extract<vector<T>::size()>(index / groups).to_native();
  if constexpr (groups == 4) {
    return ::broadcast_elem_128(holder, index % groups);
  } else {
    return ::broadcast_elem_s64(holder, index % groups);
  }
}

/// Calls `step(k, spread column, row)` for each k in order. All the factors are made first.
template <Shape S, class A, class B>
TILESIM_INLINE void for_each_outer_product(const A& a, const B& b, auto step) {
  const auto columns = transposed(a.template grow<S.a_count()>(), S.rows);
  vector<typename A::value_type> spread[S.terms], rows[S.terms];
  unroll_times<S.terms>(
      [&](unsigned k) { spread[k] = spread_column<S.rows>(repeated_group<S.rows>(columns, k)); });
  unroll_times<S.terms>([&](unsigned k) { rows[k] = repeated_group<S.columns>(b, k); });
  unroll_times<S.terms>([&](auto k) { [[clang::always_inline]] step(k, spread[k], rows[k]); });
}

/// AMD's function for floats is too long to be inlined. Its later steps obey the accuracy macros.
template <Shape S>
accum<accfloat, 16> float_outer_products(v32float a, v32float b, bool zero_sum, auto... sum) {
  v16accfloat total;
  for_each_outer_product<S>(vector(a), vector(b), [&](auto k, v16float x, v16float y) {
    if constexpr (k > 0) {
      total = ::mac_elem_16(x, y, total);
    } else {
      total = outer_product(vector(x), vector(y), {.zero_sum = zero_sum}, accum(sum)...);
    }
  });
  return total;
}

/// AIE2P has no float matrix mode. It sums outer products, or with
/// AIE_API_EMULATE_BFLOAT16_MMUL_WITH_BFP16 narrows both factors to bfp16.
template <Shape S, class A, class B>
TILESIM_INLINE auto float_matrix(const A& a, const B& b, Controls c, const auto&... sum) {
  if constexpr (S == on(8, 8, 8)) {
    using Wide = accum<accfloat, 64>;
    const B columns = transposed(b, 8);
    // The larger shape widens B on the multiplier, which is otherwise idle.
    const Wide wide =
        A::size() == 64 ? elementwise_product<Wide>(columns, bfloat16(1), {}) : Wide(columns);
    return block_product(a, wide.to_vector<bfp16ebs8>(), c.zero_sum, sum...);
  } else if constexpr (A::type_bits() == 32) {
    return float_outer_products<S>(a, b, c.zero_sum, sum.to_native()...);
  } else {
    accum<accfloat, S.outputs()> total;
    for_each_outer_product<S>(a, b, [&](auto k, const auto& x, const auto& y) {
      if constexpr (k > 0) {
        total = outer_product(x, y, c.continued(), total);
      } else {
        total = outer_product(x, y, c, sum...);
      }
    });
    return total;
  }
}

#endif

/// One tile of a product, in the shape of a mode.
template <Shape S, class A, class B>
TILESIM_INLINE auto tile_product(const A& a, const B& b, Controls c, const auto&... sum) {
  if constexpr (!A::is_floating_point()) {
    return multiply<S>(a, b, c, sum...);
  } else if constexpr (S.terms == 1) {
    return outer_product(spread_column<S.rows>(a.template grow_replicate<S.outputs()>()),
                         b.template grow_replicate<S.outputs()>(), c, sum...);
  } else {
    return float_matrix<S>(a, b, c, sum...);
  }
}

/// Whether a mode needs these 8-bit elements of A unpacked.
template <class A, class B>
constexpr bool unpacks(Shape mode) {
  return type_bits_v<A> == 8 && tilesim::multiplier::find_mode(mode, 8, type_bits_v<B>) < 0;
}

/// The lanes that the mode for these types accumulates in.
template <Tiling T, class A, class B>
constexpr auto held_tag() {
  if constexpr (is_floating_point_v<A> || BlockType<A>) {
    return std::conditional_t<ComplexType<A> || ComplexType<B>, caccfloat, accfloat>{};
  } else if constexpr (ComplexType<A>) {
    return cacc64{};
  } else if constexpr (!T.dense) {
    return std::conditional_t<type_bits_v<A> == 8, acc32, acc64>{};
  } else {
    constexpr int mode = tilesim::multiplier::find_mode(
        T.mode, unpacks<A, B>(T.mode) ? 16 : type_bits_v<A>, type_bits_v<B>);
    return std::conditional_t<tilesim::multiply_modes[mode].accumulator_bits == 32, acc32, acc64>{};
  }
}

template <Tiling T, class A, class B>
using Held = accum<decltype(held_tag<T, A, B>()), std::max(T.m* T.n, T.mode.outputs())>;

/// The even or odd chunks of `v`, where a matrix is cut in two down its middle; else all of it.
template <bool Cut, class V>
TILESIM_INLINE auto column_block(const V& v, unsigned chunk, unsigned index) {
  if constexpr (!Cut) {
    return v;
  } else {
    const auto whole = v.template grow<std::max(V::size(), 256 / V::type_bits())>();
    return index == 0 ? filter_even(whole, chunk) : filter_odd(whole, chunk);
  }
}

template <unsigned Elems, bool Shifts, class V>
TILESIM_INLINE auto row_block(const V& v, unsigned index) {
  if constexpr (Elems >= V::size()) {
    return v;
  } else if constexpr (Shifts) {
    return shuffle_down(v, index * Elems).template extract<Elems>(0);
  } else {
    return v.template extract<Elems>(index);
  }
}

/// Cuts a product into tiles of its mode, two at most along each dimension.
template <Tiling T, class Result, class A, class B>
TILESIM_INLINE Result tiled_product(const A& a, const B& b, Controls c, const auto&... sum) {
  constexpr Shape mode = T.mode;
  constexpr unsigned down = std::max(1U, T.m / mode.rows), deep = T.k / mode.terms;
  return from_pieces<Result, mode.outputs()>([&](unsigned tile) {
    const auto rows = row_block<mode.rows * T.k, T.shifts_rows>(a, tile % down);
    const auto step = [&](unsigned k, Controls controls,
                          const auto&... so_far) __attribute__((always_inline)) {
      const auto y = column_block<(T.n > mode.columns)>(row_block<mode.terms * T.n, false>(b, k),
                                                        mode.columns, tile / down);
      return tile_product<mode>(column_block<(deep > 1)>(rows, mode.terms, k), y, controls,
                                so_far...);
    };
    const auto first = step(0, c, sum.template extract<mode.outputs()>(tile)...);
    if constexpr (deep > 1) return step(1, c.continued(), first);
    return first;
  });
}

/// Each row of the product is a sum of B's rows, weighted by a row of A.
template <Tiling T, class Result, class A, class B>
TILESIM_INLINE Result product_by_rows(const A& a, const B& b, Controls c, const auto&... sum) {
  constexpr unsigned lanes = std::max(T.n, 8U);
  using Row = accum<typename Result::value_type, lanes>;
  Result result;
  repeat<0, T.m>([&](unsigned m) {
    const auto term = [&](unsigned k, Controls controls,
                          const auto&... so_far) __attribute__((always_inline)) {
      return elementwise_product<Row>(a.get(m * T.k + k),
                                      shuffle_down(b, k * T.n).template grow_extract<lanes>(0),
                                      controls, so_far...);
    };
    Row row = term(0, c, sum.template extract<T.n>(m).template grow<lanes>()...);
    repeat<1, T.k>([&](unsigned k) { row = term(k, c.continued(), row); });
    result.insert(m, row.template extract<T.n>(0));
  });
  return result;
}

/// 2x8x2 is one real product, in which each row of A gives a row of real parts and one of
/// imaginary.
template <class A, class B>
TILESIM_INLINE auto complex_float_matrix(const A& a, const B& b, Controls c, const auto&... sum) {
  if constexpr (SameAs<Component<typename A::value_type>, bfloat16>) assume_complex_order();
  const auto real_form = [](const auto& v, unsigned chunk) __attribute__((always_inline)) {
    using V = std::remove_cvref_t<decltype(v)>;
    if constexpr (V::is_complex()) {
      const auto [re, im] = components(v);
      return zipped(re, im, chunk);
    } else {
      return zipped(v, zeros<typename V::value_type, V::size()>(), chunk);
    }
  };
  const auto rows =
      vector_cast<cfloat>(tile_product<on(4, 8, 4)>(real_form(a, 8), real_form(b, 1), {}));
  const auto [by_real, by_imaginary] = interleave_unzip(rows, rows, 2);
  const auto product = complex_sum<false>(vector_cast<caccfloat>(by_real),
                                          times_i(vector_cast<caccfloat>(by_imaginary)))
                           .template extract<4>(0);
  if constexpr (sizeof...(sum) == 0) {
    return product;
  } else {
    return complex_sum<false>(controlled(c, sum...), product);
  }
}

/// A matrix of four or eight rows as two channels of four.
template <unsigned Elems, class V>
TILESIM_INLINE auto as_channels(const V& v) {
  return zipped(v.template extract<Elems>(0), v.template extract<Elems>(V::size() / Elems - 1), 1);
}

/// Brings the factors to a shape that their mode tiles, and multiplies them.
template <Tiling T, class Result, class A, class B>
TILESIM_INLINE Result matrix_product(const A& a, const B& b, Controls c, const auto&... sum) {
  using TypeA = typename A::value_type;
  constexpr Shape mode = T.mode;
  if constexpr (BlockVector<B>) {
    return block_product(a, b, c.zero_sum, sum...);
  } else if constexpr (SparseVector<B>) {
    static_assert(T.sparse_mode.rows != 0, "this shape of mmul does not take a sparse B");
    constexpr unsigned lanes = T.sparse_mode.outputs();
    return from_pieces<Result, lanes>([&](unsigned i) {
      return sparse_tile<T.sparse_mode>(a, b, i, c, sum.template extract<lanes>(i)...);
    });
  } else if constexpr (!T.dense) {
    static_assert(T.dense, "this shape of mmul takes only a sparse B");
  } else if constexpr (Result::is_complex() && Result::is_floating_point()) {
    return complex_float_matrix(a, b, c, sum...);
  } else if constexpr (A::is_complex()) {
    return product_by_rows<T, Result>(a, b, c, sum...);
  } else if constexpr (unpacks<TypeA, typename B::value_type>(mode)) {
    return matrix_product<T, Result>(a.unpack_sign(c.a_signed), b, c, sum...);
  } else if constexpr (T.layout() == Layout::two_channels) {
    return multiply<mode>(as_channels<16>(a), as_channels<16>(b), c, sum...);
  } else if constexpr (T.layout() == Layout::padded_rows) {
    constexpr Tiling wider{T.m, T.k, mode.columns, mode};
    return tiled_product<wider, Result>(a, zipped(b, B(), T.n), c, sum...);
  } else if constexpr (T.k < mode.terms && T.n > mode.columns) {
    // Each element of A becomes a 2x2 diagonal, and B's one row is read as two.
    const auto column = a.template grow<16>().to_native();
    const vector<TypeA, 16> diagonals =
        ::shuffle(::sel(::shift(zeros<TypeA, 16>(), column, 4), column, 0xF), T32_4x4);
    constexpr Tiling reshaped{2 * T.m, 2, mode.columns, mode, T.asked_bits, T.shifts_rows};
    return tiled_product<reshaped, Result>(diagonals, b, c, sum...);
  } else if constexpr (T.k < mode.terms) {
    constexpr Tiling deeper{T.m, 2, T.n, mode, T.asked_bits, T.shifts_rows};
    return tiled_product<deeper, Result>(zipped(a, zeros<TypeA, A::size()>(), 1), b, c, sum...);
  } else {
    return tiled_product<T, Result>(a, b, c, sum...);
  }
}

/// Row-major C in the tiling's layout, as a vector with `Scale` lanes to each element.
template <Tiling T, unsigned Scale, class V>
TILESIM_INLINE auto laid_out(const V& v) {
  if constexpr (T.layout() == Layout::two_channels) {
    return as_channels<16>(v);
  } else if constexpr (T.layout() == Layout::column_halves) {
    return aie::concat(filter_even(v, Scale * T.mode.columns),
                       filter_odd(v, Scale * T.mode.columns));
  } else if constexpr (T.layout() == Layout::padded_rows) {
    return zipped(v, V(), Scale * T.n);
  } else {
    return v;
  }
}

/// The inverse of laid_out(), for the words of an accumulator. Padding may follow.
template <Tiling T, unsigned Scale, class V>
TILESIM_INLINE auto row_major(const V& words) {
  if constexpr (T.layout() == Layout::two_channels) {
    return aie::concat(filter_even(words), filter_odd(words));
  } else if constexpr (T.layout() == Layout::column_halves) {
    constexpr unsigned half = V::size() / 2;
    return zipped(words.template extract<half>(0), words.template extract<half>(1),
                  Scale * T.mode.columns);
  } else {
    return filter_even(words, Scale * T.n);
  }
}

}  // namespace aie::detail
