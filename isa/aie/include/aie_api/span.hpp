// Views of a buffer as a row-major array, of elements or of tiles.
#pragma once

#include <array>

#include "iterator.hpp"

namespace aie {

template <std::size_t... Extents>
using extents = std::integer_sequence<std::size_t, Extents...>;

namespace detail {

/// The extents are all fixed by the type, or all given to the constructor.
template <std::size_t... Extents>
class Grid {
 public:
  using index_type = std::ptrdiff_t;

  static constexpr std::size_t rank() { return sizeof...(Extents); }
  static constexpr std::size_t rank_dynamic() { return ((Extents == dynamic_extent) + ...); }
  static constexpr std::size_t rank_static() { return rank() - rank_dynamic(); }
  static constexpr bool is_static() { return rank_dynamic() == 0; }
  static constexpr std::size_t elems_static() { return (Extents * ...); }

  TILESIM_INLINE constexpr std::size_t extent(std::size_t dimension) const {
    return extents_[dimension];
  }

 protected:
  TILESIM_INLINE constexpr explicit Grid(const std::array<std::size_t, rank()>& counts)
      : extents_(counts) {}

  TILESIM_INLINE static constexpr std::array<std::size_t, rank()> sizes(auto... given) {
    static_assert(sizeof...(given) == rank_dynamic(), "give the constructor each dynamic extent");
    static_assert(is_static() || rank_static() == 0, "extents are all static or all dynamic");
    if constexpr (is_static())
      return {Extents...};
    else
      return {std::size_t(given)...};
  }

  TILESIM_INLINE constexpr index_type offset(auto... indices) const {
    static_assert(sizeof...(indices) == rank(), "give an index for each dimension");
    index_type place = 0;
    unsigned dimension = 0;
    ((place = place * extents_[dimension++] + indices), ...);
    return place;
  }

  /// The product of the last `count` extents.
  TILESIM_INLINE constexpr std::size_t inner_size(std::size_t count) const {
    std::size_t product = 1;
    for (std::size_t i = rank() - count; i < rank(); ++i) product *= extents_[i];
    return product;
  }

 private:
  std::array<std::size_t, rank()> extents_;
};

template <class Value>
class Strided : public Stepping<Strided<Value>, Value> {
 public:
  TILESIM_INLINE Strided(Value* address, int stride) : address_(address), stride_(stride) {}

  TILESIM_INLINE Value* address() const { return address_; }
  TILESIM_INLINE void advance(int steps) { address_ += steps * stride_; }

 private:
  Value* address_;
  int stride_;
};

}  // namespace detail

template <class T, std::size_t... Extents>
class mdspan : public detail::Grid<Extents...> {
  using Grid = detail::Grid<Extents...>;

 public:
  using value_type = T;
  using pointer = T*;
  using reference = T&;

  TILESIM_INLINE constexpr mdspan(T* data, auto... dynamic)
      : Grid(Grid::sizes(dynamic...)), data_(data) {}

  TILESIM_INLINE constexpr T& operator()(auto... indices) const {
    return data_[this->offset(indices...)];
  }
  TILESIM_INLINE constexpr std::size_t size() const { return this->inner_size(Grid::rank()); }

  TILESIM_INLINE constexpr T* begin() const {
    static_assert(Grid::rank() == 1, "only a span of one dimension has iterators");
    return data_;
  }
  TILESIM_INLINE constexpr T* end() const { return begin() + size(); }
  TILESIM_INLINE constexpr T* cbegin() const { return begin(); }
  TILESIM_INLINE constexpr T* cend() const { return end(); }
  TILESIM_INLINE auto begin_circular() const { return aie::begin_circular(data_, size()); }
  TILESIM_INLINE auto cbegin_circular() const { return aie::cbegin_circular(data_, size()); }

 private:
  T* data_;
};

template <class T, class TileExtents, std::size_t... Extents>
class tiled_mdspan;

/// Each tile is contiguous. Indices and extent() count tiles.
template <class T, std::size_t... Tile, std::size_t... Extents>
class tiled_mdspan<T, extents<Tile...>, Extents...> : public detail::Grid<Extents...> {
  using Grid = detail::Grid<Extents...>;
  static_assert(((Extents == dynamic_extent || Extents % Tile == 0) && ...),
                "each extent must be a whole number of tiles");

 public:
  using value_type = T;
  using pointer = T*;
  using reference = T&;

  static constexpr std::size_t tile_rank() { return sizeof...(Tile); }
  static constexpr std::size_t tile_elems_static() { return (Tile * ...); }
  static constexpr std::size_t tile_extent(std::size_t i) { return std::array{Tile...}[i]; }

  TILESIM_INLINE constexpr tiled_mdspan(T* data, auto... dynamic)
      : Grid(in_tiles(Grid::sizes(dynamic...))), data_(data) {}

  /// The first element of a tile.
  TILESIM_INLINE constexpr T& tiles(auto... indices) const {
    return data_[this->offset(indices...) * tile_elems_static()];
  }

  /// Walks tiles along a dimension, counted from the innermost.
  template <std::size_t Dimension>
  TILESIM_INLINE detail::Strided<T> begin_dim(auto... indices) const {
    return {&tiles(indices...), int(this->inner_size(Dimension) * tile_elems_static())};
  }

 private:
  TILESIM_INLINE static constexpr auto in_tiles(std::array<std::size_t, Grid::rank()> sizes) {
    unsigned dimension = 0;
    ((sizes[dimension++] /= Tile), ...);
    return sizes;
  }

  T* data_;
};

// A restrict span is a plain one, since clang ignores `__restrict` on a member.
template <class T, std::size_t... Extents>
using restrict_mdspan = mdspan<T, Extents...>;
template <class T, class TileExtents, std::size_t... Extents>
using restrict_tiled_mdspan = tiled_mdspan<T, TileExtents, Extents...>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_EXTENT(name) std::size_t name = dynamic_extent
#define TILESIM_LIST(...) __VA_ARGS__
#define TILESIM_SPANS(suffix, parameters, ...)                          \
  template <class T, TILESIM_LIST parameters>                           \
  using span##suffix = mdspan<T, __VA_ARGS__>;                          \
  template <class T, TILESIM_LIST parameters>                           \
  using restrict_span##suffix = mdspan<T, __VA_ARGS__>;                 \
  template <class T, class TileExtents, TILESIM_LIST parameters>        \
  using tiled_span##suffix = tiled_mdspan<T, TileExtents, __VA_ARGS__>; \
  template <class T, class TileExtents, TILESIM_LIST parameters>        \
  using restrict_tiled_span##suffix = tiled_mdspan<T, TileExtents, __VA_ARGS__>;
TILESIM_SPANS(, (TILESIM_EXTENT(First)), First)
TILESIM_SPANS(_1d, (TILESIM_EXTENT(First)), First)
TILESIM_SPANS(_2d, (TILESIM_EXTENT(First), TILESIM_EXTENT(Second)), First, Second)
TILESIM_SPANS(_3d, (TILESIM_EXTENT(First), TILESIM_EXTENT(Second), TILESIM_EXTENT(Third)), First,
              Second, Third)
TILESIM_SPANS(_4d,
              (TILESIM_EXTENT(First), TILESIM_EXTENT(Second), TILESIM_EXTENT(Third),
               TILESIM_EXTENT(Fourth)),
              First, Second, Third, Fourth)
#undef TILESIM_SPANS
#undef TILESIM_LIST
#undef TILESIM_EXTENT
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace aie
