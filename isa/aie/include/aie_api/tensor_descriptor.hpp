// A walk through memory, as levels of up to three dimensions each: what one pointer add can do.
#pragma once

#include <array>
#include <tuple>

#include "block_vector.hpp"

namespace aie {

enum class tbs_mode { default_mode, weight_read, activation_read };
enum class data_layout { row_major, column_major };

/// A count of items and the stride between them.
struct tensor_dim {
  unsigned num;
  int step;

  constexpr tensor_dim() = default;
  constexpr explicit tensor_dim(unsigned num, int step) : num(num), step(step) {}
};

// A level in the machine's own terms, which are those of dims_2d_t and dims_3d_t. A level of one
// dimension is an int.

struct contiguous_dim {};

struct dim_2d {
  unsigned num1;
  int inc1, inc2;

  constexpr dim_2d() = default;
  constexpr dim_2d(unsigned num1, int inc1, int inc2) : num1(num1), inc1(inc1), inc2(inc2) {}
  constexpr dim_2d(const dims_2d_t& d) : dim_2d(d.num1, d.inc1, d.inc2) {}
};

struct dim_3d {
  unsigned num1;
  int inc1;
  unsigned num2;
  int inc2, inc3;

  constexpr dim_3d() = default;
  constexpr dim_3d(unsigned num1, int inc1, unsigned num2, int inc2, int inc3)
      : num1(num1), inc1(inc1), num2(num2), inc2(inc2), inc3(inc3) {}
  constexpr dim_3d(const dims_3d_t& d) : dim_3d(d.num1, d.inc1, d.num2, d.inc2, d.inc3) {}
};

// A window always moves by `step` bytes. At the end of a dimension it moves by that `inc` as well.

struct sliding_window_dim_1d {
  int inc1;

  constexpr sliding_window_dim_1d() = default;
  constexpr sliding_window_dim_1d(int step) : inc1(step) {}
  constexpr operator int() const { return inc1; }
};

struct sliding_window_dim_2d : dim_2d {
  constexpr sliding_window_dim_2d() = default;
  constexpr sliding_window_dim_2d(unsigned num1, int step, int inc2)
      : dim_2d(num1, step, step + inc2) {}
  constexpr explicit sliding_window_dim_2d(const dim_2d& d)
      : sliding_window_dim_2d(d.num1, d.inc1, d.inc2) {}
};

struct sliding_window_dim_3d : dim_3d {
  constexpr sliding_window_dim_3d() = default;
  constexpr sliding_window_dim_3d(unsigned num1, int step, unsigned num2, int inc2, int inc3)
      : dim_3d(num1, step, num2, step + inc2, step + inc3) {}
  constexpr explicit sliding_window_dim_3d(const dim_3d& d)
      : sliding_window_dim_3d(d.num1, d.inc1, d.num2, d.inc2, d.inc3) {}
};

template <class T>
concept TensorDim = std::is_same_v<T, tensor_dim>;
template <class T>
concept NativeDim = AnyOf<std::decay_t<T>, int, dim_2d, dim_3d, contiguous_dim>;
template <class T>
concept SlidingDim =
    AnyOf<std::decay_t<T>, sliding_window_dim_1d, sliding_window_dim_2d, sliding_window_dim_3d>;
template <class T>
concept NativeOrSlidingDim = NativeDim<T> || SlidingDim<T>;

namespace detail {

template <class Level>
inline constexpr unsigned rank_of = std::is_base_of_v<dim_3d, Level>   ? 3
                                    : std::is_base_of_v<dim_2d, Level> ? 2
                                                                       : 1;
template <class... Levels>
inline constexpr unsigned rank_of<std::tuple<Levels...>> = (rank_of<Levels> + ... + 0);

/// Takes dimensions three at a time, from the outermost.
template <unsigned Rank, class... Outer>
constexpr auto levels_for() {
  if constexpr (Rank > 3) {
    return levels_for<Rank - 3, Outer..., dim_3d>();
  } else {
    return std::tuple<Outer..., std::tuple_element_t<Rank - 1, std::tuple<int, dim_2d, dim_3d>>>();
  }
}
template <unsigned Rank>
using default_repr_t = decltype(levels_for<Rank>());

/// What a tensor is made of: vectors, block vectors, masks or single elements.
template <class T, unsigned Elems>
struct TensorItem : std::type_identity<vector<T, Elems>> {
  static constexpr int bytes = Elems * type_bits_v<T> / 8;
};
template <BlockType T, unsigned Elems>
struct TensorItem<T, Elems> : std::type_identity<block_vector<T, Elems>> {
  static constexpr int bytes = block_vector<T, Elems>::memory_bytes();
};
template <class T, unsigned Elems>
  requires(Mask<T> || Elems == 1)
struct TensorItem<T, Elems> : std::type_identity<T> {
  static constexpr int bytes = Mask<T> ? Elems / 8 : sizeof(T);
};

/// A level with each increment times `scale`, less `passed`.
template <NativeDim Level>
TILESIM_INLINE constexpr Level rescaled(const Level& level, int scale, int passed = 0) {
  const auto bytes = [=](int increment) { return increment * scale - passed; };
  if constexpr (rank_of<Level> == 3) {
    return {level.num1, bytes(level.inc1), level.num2, bytes(level.inc2), bytes(level.inc3)};
  } else if constexpr (rank_of<Level> == 2) {
    return {level.num1, bytes(level.inc1), bytes(level.inc2)};
  } else if constexpr (std::is_same_v<Level, int>) {
    return bytes(level);
  } else {
    return level;
  }
}

/// An increment takes back the walk along the dimensions inside it.
template <NativeDim Level>
TILESIM_INLINE constexpr Level level_from(const tensor_dim* dims) {
  const auto walked = [=](unsigned i) { return int(dims[i].num - 1) * dims[i].step; };
  if constexpr (rank_of<Level> == 3) {
    return {dims[2].num - 1, dims[2].step, dims[1].num - 1, dims[1].step - walked(2),
            dims[0].step - walked(1) - walked(2)};
  } else if constexpr (rank_of<Level> == 2) {
    return {dims[1].num - 1, dims[1].step, dims[0].step - walked(1)};
  } else if constexpr (std::is_same_v<Level, int>) {
    return dims[0].step;
  } else {
    return {};
  }
}

template <class T>
inline constexpr unsigned default_item_elems = 1;
template <Mask T>
inline constexpr unsigned default_item_elems<T> = T::size();

}  // namespace detail

template <unsigned Rank, class T, unsigned Elems, data_layout Layout = data_layout::row_major,
          class Repr = detail::default_repr_t<Rank>, bool ByteSteps = false>
class tensor_descriptor {
  static_assert(Rank > 0 && Rank == detail::rank_of<Repr>,
                "the levels must have as many dimensions as the tensor");
  using Item = detail::TensorItem<T, Elems>;

 public:
  using type = T;
  using vector_type = typename Item::type;
  static constexpr unsigned elems = Elems;
  static constexpr unsigned num_levels = std::tuple_size_v<Repr>;
  static constexpr bool has_innermost_sliding_dim =
      SlidingDim<std::tuple_element_t<num_levels - 1, Repr>>;

  constexpr tensor_descriptor() = default;
  TILESIM_INLINE constexpr explicit tensor_descriptor(const std::array<tensor_dim, Rank>& dims) {
    const tensor_dim* next = dims.data();
    unroll_times<num_levels>([&](auto i) {
      using Level = std::tuple_element_t<i, Repr>;
      // A FIFO access has already moved the pointer past its item.
      constexpr int passed = BlockType<T> && i == num_levels - 1 ? Item::bytes : 0;
      std::get<i>(levels) =
          detail::rescaled(detail::level_from<Level>(next), ByteSteps ? 1 : Item::bytes, passed);
      next += detail::rank_of<Level>;
    });
  }
  TILESIM_INLINE constexpr explicit tensor_descriptor(const contiguous_dim&) {}

  // Not part of AMD's interface. The increments count bytes.
  TILESIM_INLINE constexpr explicit tensor_descriptor(const Repr& native) : levels(native) {}
  static constexpr data_layout layout = Layout;
  Repr levels;
};

// Each maker takes an element type and a number of lanes, an element type alone for scalars, or a
// mask. Steps count whole items, or bytes in the _bytes forms.

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_DESCRIBE(name, by_bytes)                                                      \
  template <class T, unsigned Elems, class Repr, data_layout Layout = data_layout::row_major> \
  TILESIM_INLINE constexpr auto name(const TensorDim auto&... dims) {                         \
    return tensor_descriptor<sizeof...(dims), T, Elems, Layout, Repr, by_bytes>(              \
        std::array{dims...});                                                                 \
  }                                                                                           \
  template <class T, unsigned Elems = detail::default_item_elems<T>,                          \
            data_layout Layout = data_layout::row_major>                                      \
  TILESIM_INLINE constexpr auto name(const TensorDim auto&... dims) {                         \
    return name<T, Elems, detail::default_repr_t<sizeof...(dims)>, Layout>(dims...);          \
  }                                                                                           \
  template <class T, class Repr, data_layout Layout = data_layout::row_major>                 \
  TILESIM_INLINE constexpr auto name(const TensorDim auto&... dims) {                         \
    return name<T, detail::default_item_elems<T>, Repr, Layout>(dims...);                     \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_DESCRIBE(make_tensor_descriptor, false)
TILESIM_DESCRIBE(make_tensor_descriptor_bytes, true)
#undef TILESIM_DESCRIBE

template <class T, unsigned Elems = detail::default_item_elems<T>,
          data_layout Layout = data_layout::row_major>
TILESIM_INLINE constexpr auto make_tensor_descriptor(const contiguous_dim& dim) {
  return tensor_descriptor<1, T, Elems, Layout, std::tuple<contiguous_dim>>(dim);
}

template <class T, unsigned Elems = detail::default_item_elems<T>,
          data_layout Layout = data_layout::row_major, NativeOrSlidingDim... Levels>
TILESIM_INLINE constexpr auto make_tensor_descriptor_from_native_bytes(Levels... levels) {
  using Repr = std::tuple<Levels...>;
  using Descriptor = tensor_descriptor<detail::rank_of<Repr>, T, Elems, Layout, Repr, true>;
  static_assert((SlidingDim<Levels> + ...) ==
                    (Descriptor::has_innermost_sliding_dim && ElemBaseType<T> && Elems > 1),
                "only the innermost level of a tensor of vectors can be a sliding window");
  return Descriptor(Repr(levels...));
}

template <class T, unsigned Elems = detail::default_item_elems<T>,
          data_layout Layout = data_layout::row_major, NativeDim... Levels>
TILESIM_INLINE constexpr auto make_tensor_descriptor_from_native(Levels... levels) {
  using Repr = std::tuple<Levels...>;
  return tensor_descriptor<detail::rank_of<Repr>, T, Elems, Layout, Repr>(
      Repr(detail::rescaled(levels, detail::TensorItem<T, Elems>::bytes)...));
}

}  // namespace aie
