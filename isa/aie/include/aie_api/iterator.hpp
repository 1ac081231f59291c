// Iterators over elements or whole vectors, straight or round a ring.
#pragma once

#include <array>
#include <tuple>

#include "loops.hpp"
#include "memory.hpp"
#include "reduce.hpp"

namespace aie {
namespace detail {

/// The vector that lies at a pointer to T, const if T is.
template <class T, unsigned Elems>
using VectorAt = std::conditional_t<std::is_const_v<T>, const vector<std::remove_const_t<T>, Elems>,
                                    vector<std::remove_const_t<T>, Elems>>;

/// Everything that follows from an iterator's `address()` and `advance()`.
template <class Iterator, class Value>
struct Stepping {
  using value_type = std::remove_const_t<Value>;
  using reference = Value&;
  using pointer = Value*;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  TILESIM_INLINE Value& operator*() const { return *self().address(); }
  TILESIM_INLINE Value* operator->() const { return self().address(); }
  TILESIM_INLINE decltype(auto) operator[](int steps) const { return *(*this + steps); }

  TILESIM_INLINE Iterator& operator+=(int steps) {
    static_cast<Iterator*>(this)->advance(steps);
    return *static_cast<Iterator*>(this);
  }
  TILESIM_INLINE Iterator& operator-=(int steps) { return *this += -steps; }
  TILESIM_INLINE Iterator& operator++() { return *this += 1; }
  TILESIM_INLINE Iterator& operator--() { return *this -= 1; }
  TILESIM_INLINE Iterator operator++(int) {
    const Iterator before = self();
    ++*static_cast<Iterator*>(this);
    return before;
  }
  TILESIM_INLINE Iterator operator--(int) {
    return std::exchange(*static_cast<Iterator*>(this), *this - 1);
  }
  TILESIM_INLINE Iterator operator+(int steps) const { return Iterator(self()) += steps; }
  TILESIM_INLINE Iterator operator-(int steps) const { return *this + -steps; }

  TILESIM_INLINE friend bool operator==(const Iterator& a, const Iterator& b) {
    return a.address() == b.address();
  }

 private:
  friend Iterator;
  Stepping() = default;
  TILESIM_INLINE const Iterator& self() const { return *static_cast<const Iterator*>(this); }
};

/// Walks `Value`s round a ring of `Size` elements of T, on the machine's address counters. Only a
/// `Random` one takes steps other than 1, and none longer than the ring.
template <class T, class Value, std::size_t Size, bool Random>
class Ring : public Stepping<Ring<T, Value, Size, Random>, Value> {
 public:
  TILESIM_INLINE Ring(T* base, std::size_t elems = Size) : Ring(base, base, elems) {}
  TILESIM_INLINE Ring(T* start, T* base, std::size_t elems = Size)
      : address_(reinterpret_cast<Value*>(start)),
        base_(reinterpret_cast<Value*>(base)),
        length_(elems * type_bits_v<T> / type_bits_v<Value>),
        position_(address_ - base_) {}

  TILESIM_INLINE Value* address() const { return address_; }
  TILESIM_INLINE void advance(int steps)
    requires Random
  {
    // With the address as both counts, a 3D step picks whichever of three steps lands in the ring.
    const int bytes = steps * int(sizeof(Value)), ring = length_ * sizeof(Value);
    const auto number = [](const Value* pointer) { return int(uintptr_t(pointer)); };
    addr_t low = number(address_), high = low;
    address_ = ::add_3d_byte(address_, bytes - ring, number(base_ - steps), low, bytes + ring,
                             number(base_ - steps + length_), high, bytes);
  }

  TILESIM_INLINE Ring& operator++() {
    if constexpr (Random)
      advance(1);
    else
      address_ = ::add_2d_ptr(address_, 1 - length_, length_ - 1, position_, 1);
    return *this;
  }
  using Stepping<Ring, Value>::operator++;

 private:
  Value* address_;
  Value* base_;
  int length_;
  addr_t position_;
};

}  // namespace detail

template <class T, unsigned Elems, aie_dm_resource Resource = aie_dm_resource::none>
class vector_iterator
    : public detail::Stepping<vector_iterator<T, Elems, Resource>, detail::VectorAt<T, Elems>> {
  using Value = detail::VectorAt<T, Elems>;

 public:
  TILESIM_INLINE vector_iterator(T* address) : address_(reinterpret_cast<Value*>(address)) {}

  TILESIM_INLINE Value* address() const { return address_; }
  TILESIM_INLINE void advance(int steps) { address_ += steps; }

 private:
  Value* address_;
};

/// What an unaligned iterator points at: reading it loads, and assigning to it stores.
template <class T, unsigned Elems, aie_dm_resource = aie_dm_resource::none>
class unaligned_vector_ref {
 public:
  using vector_type = vector<std::remove_const_t<T>, Elems>;

  using value_type = typename vector_type::value_type;

  static constexpr unsigned size() { return Elems; }

  TILESIM_INLINE unaligned_vector_ref(T* address, unsigned aligned_elems = 1)
      : address_(address), aligned_elems_(aligned_elems) {}
  TILESIM_INLINE operator vector_type() const {
    return load_unaligned_v<Elems>(address_, aligned_elems_);
  }
  TILESIM_INLINE unaligned_vector_ref& operator=(const vector_type& v) {
    store_unaligned_v(address_, v, aligned_elems_);
    return *this;
  }

 private:
  T* address_;
  unsigned aligned_elems_;
};

// As in AMD's API, sums read such a reference by themselves.
template <class T, unsigned Elems>
TILESIM_INLINE auto add(const Vector auto& a, const unaligned_vector_ref<T, Elems>& b) {
  return aie::add(a, vector<std::remove_const_t<T>, Elems>(b));
}
template <class T, unsigned Elems>
TILESIM_INLINE auto sub(const Vector auto& a, const unaligned_vector_ref<T, Elems>& b) {
  return aie::sub(a, vector<std::remove_const_t<T>, Elems>(b));
}
template <class T, unsigned Elems>
TILESIM_INLINE auto reduce_add(const unaligned_vector_ref<T, Elems>& v) {
  return aie::reduce_add(vector<std::remove_const_t<T>, Elems>(v));
}

template <class T, unsigned Elems, aie_dm_resource Resource = aie_dm_resource::none>
class unaligned_vector_iterator
    : public detail::Stepping<unaligned_vector_iterator<T, Elems, Resource>, T> {
 public:
  TILESIM_INLINE unaligned_vector_iterator(T* address) : address_(address) {}

  TILESIM_INLINE unaligned_vector_ref<T, Elems> operator*() const { return address_; }
  TILESIM_INLINE T* address() const { return address_; }
  TILESIM_INLINE unaligned_vector_iterator& operator++() {
    address_ += Elems * detail::type_bits_v<T> / 8 / sizeof(T);
    return *this;
  }
  using detail::Stepping<unaligned_vector_iterator, T>::operator++;

 private:
  T* address_;
};

// Each kind comes as `kind_iterator` and `const_kind_iterator`, with `begin_` and `cbegin_` makers.
// A restrict iterator is a plain one, since clang ignores `__restrict` on a member.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_RESOURCE aie_dm_resource Resource = aie_dm_resource::none

template <class T, unsigned Elems, TILESIM_RESOURCE>
using restrict_vector_iterator = vector_iterator<T, Elems, Resource>;

#define TILESIM_STRAIGHT(kind)                                                            \
  template <class T, unsigned Elems, TILESIM_RESOURCE>                                    \
  using const_##kind##_iterator = kind##_iterator<const T, Elems, Resource>;              \
  template <unsigned Elems, TILESIM_RESOURCE, DecoratedElemBaseType T>                    \
  TILESIM_INLINE kind##_iterator<T, Elems, Resource> begin_##kind(T* base) {              \
    return base;                                                                          \
  }                                                                                       \
  template <unsigned Elems, TILESIM_RESOURCE, ElemBaseType T>                             \
  TILESIM_INLINE kind##_iterator<const T, Elems, Resource> cbegin_##kind(const T* base) { \
    return base;                                                                          \
  }
TILESIM_STRAIGHT(vector)
TILESIM_STRAIGHT(restrict_vector)
TILESIM_STRAIGHT(unaligned_vector)

// A ring's size is an argument, a template argument or the size of an array.
#define TILESIM_RING(kind, random, type, begin, constness)                                \
  template <class T, std::size_t Size = dynamic_extent, TILESIM_RESOURCE>                 \
  using type##kind##_iterator = detail::Ring<constness T, constness T, Size, random>;     \
  template <class T, unsigned Elems, std::size_t Size = dynamic_extent, TILESIM_RESOURCE> \
  using type##vector_##kind##_iterator =                                                  \
      detail::Ring<constness T, detail::VectorAt<constness T, Elems>, Size, random>;      \
  template <TILESIM_RESOURCE, class T>                                                    \
  TILESIM_INLINE auto begin##_##kind(T* base, std::size_t size) {                         \
    return type##kind##_iterator<T>(base, size);                                          \
  }                                                                                       \
  template <std::size_t Size, TILESIM_RESOURCE, class T>                                  \
  TILESIM_INLINE auto begin##_##kind(T* base) {                                           \
    return type##kind##_iterator<T, Size>(base);                                          \
  }                                                                                       \
  template <TILESIM_RESOURCE, class T, std::size_t Size>                                  \
  TILESIM_INLINE auto begin##_##kind(T(&base)[Size]) {                                    \
    return type##kind##_iterator<T, Size>(base);                                          \
  }                                                                                       \
  template <unsigned Elems, TILESIM_RESOURCE, class T>                                    \
  TILESIM_INLINE auto begin##_vector_##kind(T* base, std::size_t size) {                  \
    return type##vector_##kind##_iterator<T, Elems>(base, size);                          \
  }                                                                                       \
  template <unsigned Elems, std::size_t Size, TILESIM_RESOURCE, class T>                  \
  TILESIM_INLINE auto begin##_vector_##kind(T* base) {                                    \
    return type##vector_##kind##_iterator<T, Elems, Size>(base);                          \
  }                                                                                       \
  template <unsigned Elems, TILESIM_RESOURCE, class T, std::size_t Size>                  \
  TILESIM_INLINE auto begin##_vector_##kind(T(&base)[Size]) {                             \
    return type##vector_##kind##_iterator<T, Elems, Size>(base);                          \
  }
TILESIM_RING(circular, false, , begin, )
TILESIM_RING(circular, false, const_, cbegin, const)
TILESIM_RING(random_circular, true, , begin, )
TILESIM_RING(random_circular, true, const_, cbegin, const)
// NOLINTEND(bugprone-macro-parentheses)

template <unsigned Elems, TILESIM_RESOURCE>
TILESIM_INLINE auto begin_vectors(auto*... bases) {
  return std::tuple{begin_vector<Elems, Resource>(bases)...};
}

template <unsigned Elems, TILESIM_RESOURCE>
TILESIM_INLINE auto cbegin_vectors(const auto*... bases) {
  return std::tuple{cbegin_vector<Elems, Resource>(bases)...};
}

/// Steps by each of its offsets in turn.
template <class T, unsigned Steps>
class pattern_iterator : public detail::Stepping<pattern_iterator<T, Steps>, T> {
 public:
  template <class... Offsets>
    requires(sizeof...(Offsets) == Steps && Steps > 0)
  TILESIM_INLINE pattern_iterator(T* address, Offsets... offsets)
      : address_(address), offsets_{offsets...} {}

  TILESIM_INLINE T* address() const { return address_; }
  TILESIM_INLINE pattern_iterator& operator++() {
    address_ += offsets_[next_++];
    return *this;
  }
  using detail::Stepping<pattern_iterator, T>::operator++;

 private:
  T* address_;
  std::array<std::ptrdiff_t, Steps> offsets_;
  circular_index<Steps> next_;
};

template <class T, unsigned Steps>
using const_pattern_iterator = pattern_iterator<const T, Steps>;

template <unsigned Steps, class T>
TILESIM_INLINE pattern_iterator<T, Steps> begin_pattern(T* base, auto... offsets) {
  return {base, offsets...};
}
template <unsigned Steps, class T>
TILESIM_INLINE const_pattern_iterator<T, Steps> cbegin_pattern(const T* base, auto... offsets) {
  return {base, offsets...};
}

// Over single elements, an iterator is a pointer.

template <TILESIM_RESOURCE, class T>
TILESIM_INLINE constexpr T* begin(T* base, std::size_t) {
  return base;
}
template <TILESIM_RESOURCE, class T>
TILESIM_INLINE constexpr T* end(T* base, std::size_t size) {
  return base + size;
}
template <TILESIM_RESOURCE, class T, unsigned Size>
TILESIM_INLINE constexpr T* begin(T (&base)[Size]) {
  return base;
}
template <TILESIM_RESOURCE, class T, unsigned Size>
TILESIM_INLINE constexpr T* end(T (&base)[Size]) {
  return base + Size;
}
template <TILESIM_RESOURCE, class T>
TILESIM_INLINE constexpr const T* cbegin(const T* base, std::size_t) {
  return base;
}
template <TILESIM_RESOURCE, class T>
TILESIM_INLINE constexpr const T* cend(const T* base, std::size_t size) {
  return base + size;
}

// Pointer steps, by elements and by bytes. `step` is a count, or a dims_2d_t or dims_3d_t.
#define TILESIM_POINTER_STEP(name, unit, scale)                             \
  template <class T, class Step>                                            \
    requires(std::is_integral_v<Step> || AnyOf<Step, dims_2d_t, dims_3d_t>) \
  TILESIM_INLINE T* name(T* pointer, Step& step) {                          \
    if constexpr (std::is_same_v<Step, dims_3d_t>) {                        \
      return ::add_3d_##unit(pointer, step);                                \
    } else if constexpr (std::is_same_v<Step, dims_2d_t>) {                 \
      return ::add_2d_##unit(pointer, step);                                \
    } else {                                                                \
      return ::byte_incr(pointer, step * int(scale));                       \
    }                                                                       \
  }
TILESIM_POINTER_STEP(add, ptr, sizeof(T))
TILESIM_POINTER_STEP(add_byte, byte, 1)

#undef TILESIM_POINTER_STEP
#undef TILESIM_RING
#undef TILESIM_STRAIGHT
#undef TILESIM_RESOURCE

}  // namespace aie
