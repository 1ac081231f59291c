// Streams that follow a tensor_descriptor. The innermost level gives items, and any other gives
// streams of the level inside it.
#pragma once

#include "memory.hpp"
#include "tensor_descriptor.hpp"

namespace aie {
namespace detail {

/// A pointer, and its place along one level.
template <class Level, class Pointee>
class Cursor {
 public:
  TILESIM_INLINE Cursor(const void* start, const Level& level)
      : at((Pointee*)start), level_(level) {}

  /// Calls `step` with the arguments that add_2d_byte and its like take after the pointer.
  TILESIM_INLINE auto with_increments(auto step) {
    if constexpr (rank_of<Level> == 3) {
      [[clang::always_inline]] return step(level_.inc3, level_.num1, count1_, level_.inc1,
                                           level_.num2, count2_, level_.inc2);
    } else if constexpr (rank_of<Level> == 2) {
      [[clang::always_inline]] return step(level_.inc2, level_.num1, count1_, level_.inc1);
    } else {
      [[clang::always_inline]] return step(int(level_));
    }
  }

  TILESIM_INLINE void advance(int contiguous_bytes) {
    if constexpr (std::is_same_v<Level, contiguous_dim>) {
      at = ::byte_incr(at, contiguous_bytes);
    } else {
      at = with_increments([this](auto&&... increments) {
        if constexpr (rank_of<Level> == 3) return ::add_3d_byte(at, increments...);
        if constexpr (rank_of<Level> == 2) return ::add_2d_byte(at, increments...);
        if constexpr (rank_of<Level> == 1) return ::byte_incr(at, increments...);
      });
    }
  }

  Pointee* at;

 private:
  Level level_;
  addr_t count1_ = 0, count2_ = 0;
};

/// Vectors, masks or elements, each one plain access.
template <class T, unsigned Elems, class Level>
class PlainItems {
  using Item = typename TensorItem<T, Elems>::type;
  // AMD's API steps over one T for each lane, and so over twice a vector of 4-bit lanes.
  static constexpr int stride = Mask<T> ? Elems / 8 : Elems * sizeof(T);

 public:
  TILESIM_INLINE PlainItems(const void* start, const Level& level) : cursor_(start, level) {
    if constexpr (std::is_same_v<Level, contiguous_dim> && tilesim::OneOf<T, int4, uint4>)
      cursor_.at = tilesim::warn_if(true, quirk::skipped_nibbles, cursor_.at);
  }

  TILESIM_INLINE Item pop() {
    const Item* item = cursor_.at;
    cursor_.advance(stride);
    if constexpr (Mask<T> && Elems < 32) {
      return T::from_uint32(*reinterpret_cast<const Integer<Elems, false>*>(item));
    } else if constexpr (Vector<Item>) {
      return load_v<Elems>(reinterpret_cast<const T*>(item));
    } else {
      return *item;
    }
  }

  TILESIM_INLINE void push(const Item& item)
    requires(!Mask<T>)
  {
    *cursor_.at = item;
    cursor_.advance(stride);
  }

 private:
  Cursor<Level, Item> cursor_;
};

/// Overlapping vectors.
template <class T, unsigned Elems, class Level>
class Windows {
  using V = vector<T, Elems>;

 public:
  TILESIM_INLINE Windows(const void* start, const Level& level)
      : cursor_(start, level), step_(__builtin_ctz(level.inc1) - 1) {
    require(is_power_of_two(level.inc1) && level.inc1 >= (tilesim::is_aie2 ? 4 : 8) &&
            level.inc1 <= 32);
  }

  TILESIM_INLINE V pop() {
    const uint8* at = cursor_.at;
    cursor_.advance(0);
    tilesim::op::mean_to_read(static_cast<const void*>(at), V::bytes());
    const Bytes bytes = registers_from(at);
    previous_ = at;
    return bytes.template extract<V::bytes()>(0).template cast_to<T>();
  }

 private:
  using Bytes = vector<uint8, std::max(64U, V::bytes())>;

  const void* previous_ = nullptr;
  Cursor<Level, const uint8> cursor_;
  int step_;

#if __AIE_ARCH__ == 20
  /// It loads from the next 32-byte boundary, and keeps the bytes before that from the last window.
  /// So a run of windows must start on a boundary.
  TILESIM_INLINE Bytes registers_from(const uint8* at) {
    const uint8* ahead = at + 31;
    const unsigned fresh = offset_in(ahead, 32) + 33;
    const auto loaded = [&](unsigned i) {
      const uint8* from = floored(ahead + 64 * i, 32);
      return register_of(aie::concat(granule<32>(from, 0), granule<32>(from, 1)));
    };
    const v64uint8 first = loaded(0);
    window_ = ::shiftx(window_.to_native(), first, step_, fresh);
    Bytes bytes = judged_lanes(quirk::stale_window, quirk::BeforeBoundary{}, window_, at, previous_,
                               2 << step_)
                      .template grow<Bytes::size()>();
    if constexpr (V::bytes() > 64) bytes.insert(1, ::shift_bytes(first, loaded(1), fresh));
    return bytes;
  }

  vector<uint8> window_;
#else
  TILESIM_INLINE Bytes registers_from(const uint8* at) {
    auto* next = reinterpret_cast<const v64uint8*>(at);
    Bytes bytes;
    bytes.insert(0, ::fifo_ld_popx(next, fifo_, step_ - 2, 63));
    unroll_for<unsigned, 1, Bytes::size() / 64>(
        [&](unsigned i) { bytes.insert(i, ::fifo_ld_pop(next, fifo_)); });
    // AMD's API steps back over the first register only.
    if constexpr (Bytes::size() == 64) return bytes;
    cursor_.at += Bytes::size() - 64;
    return judged_lanes(
        quirk::long_window, [](auto, const void* previous) { return previous != nullptr; }, bytes,
        previous_);
  }

  fifo_state_t fifo_{};
#endif
};

template <class T, unsigned Elems, class Level>
struct ItemsFor
    : std::conditional<SlidingDim<Level>, Windows<T, Elems, Level>, PlainItems<T, Elems, Level>> {};

#if __AIE_ARCH__ == 21

/// Block vectors, through a FIFO. A step that is not contiguous empties it.
template <class T, unsigned Elems, class Level>
class BlockItems {
  using V = block_vector<T, Elems>;
  using Part = block_vector<T, 64>;
  static constexpr bool contiguous = std::is_same_v<Level, contiguous_dim>;

 public:
  TILESIM_INLINE BlockItems(const void* start, const Level& level) : cursor_(start, level) {
    fifo_.pos = 0;
  }

  TILESIM_INLINE V pop() {
    V v;
    unroll_times<Elems / 64>([&](auto i) {
      if (!known((contiguous ? pops_ : i) % Part::block_size() != 0))
        ::fifo_ld_fill(cursor_.at, fifo_);
      pops_ = (pops_ + 1) % Part::block_size();
      if constexpr (contiguous || i + 1 < Elems / 64) {
        v.insert(i, Part(::fifo_ld_pop(cursor_.at, fifo_)));
      } else {
        v.insert(i, cursor_.with_increments([this](auto&&... by) -> Part {
          if constexpr (rank_of<Level> == 3) return ::fifo_ld_pop_3d_byte(cursor_.at, fifo_, by...);
          if constexpr (rank_of<Level> == 2) return ::fifo_ld_pop_2d_byte(cursor_.at, fifo_, by...);
          if constexpr (rank_of<Level> == 1) return ::fifo_ld_pop_1d_byte(cursor_.at, fifo_, by...);
        }));
      }
    });
    return v;
  }

  TILESIM_INLINE void push(const V& v) {
    unroll_times<Elems / 64>([&](unsigned i) {
      ::fifo_st_push(cursor_.at, v.template extract<64>(i).to_native(), fifo_);
    });
    if constexpr (!contiguous) flush();
  }

  TILESIM_INLINE void flush() {
    if constexpr (contiguous) {
      ::fifo_st_flush(cursor_.at, fifo_);
    } else {
      cursor_.with_increments([this](auto&&... by) {
        if constexpr (rank_of<Level> == 3) ::fifo_st_flush_3d_byte(cursor_.at, fifo_, by...);
        if constexpr (rank_of<Level> == 2) ::fifo_st_flush_2d_byte(cursor_.at, fifo_, by...);
        if constexpr (rank_of<Level> == 1) ::fifo_st_flush_1d_byte(cursor_.at, fifo_, by...);
      });
    }
  }

 private:
  Cursor<Level, typename Part::native_pointer_type> cursor_;
  fifo_state_t fifo_;
  unsigned pops_ = 0;
};

template <BlockType T, unsigned Elems, class Level>
struct ItemsFor<T, Elems, Level> : std::type_identity<BlockItems<T, Elems, Level>> {};

#endif

template <class Descriptor>
struct TensorStreamBase {
  using elem_type = typename Descriptor::type;
  using value_type = typename Descriptor::vector_type;
  static constexpr data_layout layout = Descriptor::layout;

  // These matter only to a stream over a port of an ADF graph.
  TILESIM_INLINE void acquire() {}
  TILESIM_INLINE void release() {}
};

template <class Descriptor, unsigned Depth>
using LevelOf = std::tuple_element_t<Depth, decltype(Descriptor::levels)>;

template <class Descriptor, unsigned Depth = 0, bool = Depth + 1 == Descriptor::num_levels>
class TensorStream : public TensorStreamBase<Descriptor> {
 public:
  using inner_type = TensorStream<Descriptor, Depth + 1>;

  TILESIM_INLINE TensorStream(const void* start, const Descriptor& descriptor)
      : descriptor_(descriptor), cursor_(start, std::get<Depth>(descriptor.levels)) {}

  TILESIM_INLINE inner_type pop() {
    const inner_type inner(cursor_.at, descriptor_);
    cursor_.advance(TensorItem<typename Descriptor::type, Descriptor::elems>::bytes);
    return inner;
  }

 private:
  Descriptor descriptor_;
  Cursor<LevelOf<Descriptor, Depth>, const uint8> cursor_;
};

template <class Descriptor, unsigned Depth>
class TensorStream<Descriptor, Depth, true> : public TensorStreamBase<Descriptor> {
  using T = typename Descriptor::type;

 public:
  using inner_type = typename Descriptor::vector_type;

  TILESIM_INLINE TensorStream(const void* start, const Descriptor& descriptor)
      : items_(start, std::get<Depth>(descriptor.levels)) {}

  TILESIM_INLINE inner_type pop() { return items_.pop(); }
  TILESIM_INLINE void push(const inner_type& item) { items_.push(item); }
  template <AnyOf<acc32, accfloat> Tag>
  TILESIM_INLINE void push(const accum<Tag, Descriptor::elems>& acc, int shift = 0) {
    push(acc.template to_vector<T>(shift));
  }
  /// Contiguous block vectors reach memory whole only after this.
  TILESIM_INLINE void flush() {
    if constexpr (BlockType<T>) items_.flush();
  }

  TILESIM_INLINE TensorStream& operator>>(inner_type& item) {
    item = pop();
    return *this;
  }
  TILESIM_INLINE TensorStream& operator<<(const inner_type& item) {
    push(item);
    return *this;
  }

 private:
  typename ItemsFor<T, Descriptor::elems, LevelOf<Descriptor, Depth>>::type items_;
};

}  // namespace detail

template <class T>
concept TensorBufferStream =
    requires(T& stream) { []<class Descriptor>(detail::TensorStreamBase<Descriptor>&) {}(stream); };

// All three are one stream. In AMD's API too, the unaligned one makes aligned accesses.
#define TILESIM_MAKE_STREAM(name, constness)                                            \
  template <aie_dm_resource = aie_dm_resource::none, tbs_mode = tbs_mode::default_mode, \
            ElemBaseOrBlockType T, class Descriptor>                                    \
  TILESIM_INLINE auto name(constness T* base, const Descriptor& descriptor) {           \
    using Described = typename Descriptor::type;                                        \
    static_assert(Mask<Described> || std::is_same_v<T, Described>,                      \
                  "the buffer's element type is not the descriptor's");                 \
    return detail::TensorStream<Descriptor>(base, descriptor);                          \
  }
TILESIM_MAKE_STREAM(make_tensor_buffer_stream, const)
TILESIM_MAKE_STREAM(make_restrict_tensor_buffer_stream, )  // AMD's takes no pointer to const.
TILESIM_MAKE_STREAM(make_unaligned_tensor_buffer_stream, const)
#undef TILESIM_MAKE_STREAM

}  // namespace aie
