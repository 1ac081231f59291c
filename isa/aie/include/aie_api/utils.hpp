// Printing, for debugging a kernel. The loop helpers come with it.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstring>

#include "block_vector.hpp"
#include "loops.hpp"

namespace aie {
namespace detail {

template <class Printable>
TILESIM_INLINE void print_lane(const Printable& value, unsigned lane, const char* after = " ") {
  if constexpr (Mask<Printable>) {
    printf("%d", int{value.test(lane)});
  } else if constexpr (Printable::is_complex()) {
    printf("(");
    print_lane(as_parts(value), 2 * lane,
               Accum<Printable> && !Printable::is_floating_point() ? ", " : " ");
    print_lane(as_parts(value), 2 * lane + 1, ")");
  } else if constexpr (Accum<Printable> && Printable::is_floating_point()) {
    print_lane(value.to_vector(), lane, "");
  } else if constexpr (Accum<Printable>) {
    const auto bytes = vector_cast<uint8>(value);
    printf("0x");
    for (unsigned i = Printable::accum_min_bits() / 8; i > 0; --i) {
      printf("%02x", bytes.get(lane * Printable::accum_bits() / 8 + i - 1));
    }
  } else if constexpr (Printable::is_floating_point()) {
    printf("%f", double{float(value.get(lane))});
  } else {
    printf(Printable::is_signed() ? "%d" : "%u", int(value.get(lane)));
  }
  printf("%s", after);
}

}  // namespace detail

template <class Printable>
  requires(Vector<Printable> || Accum<Printable> || Mask<Printable>)
TILESIM_INLINE void print(const Printable& value, bool newline = false,
                          const char* prefix = nullptr) {
  if (prefix != nullptr) printf("%s", prefix);
  for (unsigned lane = 0; lane < Printable::size(); ++lane) detail::print_lane(value, lane);
  if (newline) printf("\n");
}

/// Prints each lane times two to the power of `scale`.
template <detail::IntegerVector V>
TILESIM_INLINE void print_fixed(const V& v, int scale, bool newline = false,
                                const char* prefix = nullptr) {
  if (scale == 0) return print(v, newline, prefix);
  if (prefix != nullptr) printf("%s", prefix);
  for (unsigned lane = 0; lane < V::size(); ++lane)
    printf("%f ", std::ldexp(double(v.get(lane)), scale));
  if (newline) printf("\n");
}

template <class Matrix>
  requires(Vector<Matrix> || Accum<Matrix>)
TILESIM_INLINE void print_matrix(const Matrix& matrix, unsigned columns,
                                 const char* prefix = nullptr) {
  if (prefix == nullptr) prefix = "";
  printf("%s", prefix);
  for (unsigned lane = 0; lane < Matrix::size(); ++lane) {
    if (lane > 0 && lane % columns == 0) printf("\n%*s", int(std::strlen(prefix)), "");
    detail::print_lane(matrix, lane);
  }
  printf("\n");
}

template <BlockVector V>
TILESIM_INLINE void print(const V& v, bool newline = false, const char* prefix = nullptr) {
  print(accum<accfloat, V::size()>(v), newline, prefix);
}

template <BlockVector V>
TILESIM_INLINE void print_matrix(const V& v, unsigned columns, const char* prefix = nullptr) {
  print_matrix(accum<accfloat, V::size()>(v), columns, prefix);
}

}  // namespace aie
