// The few type traits that the intrinsics need. <type_traits> would cost every kernel its parse.
#pragma once

namespace tilesim {

template <class T, class... Choices>
concept OneOf = (__is_same(T, Choices) || ...);

template <class V>
concept AnyVector = requires(V vector) { __builtin_vectorelements(vector); };

template <AnyVector V>
using LaneOf = __remove_cvref(decltype(V{}[0]));

template <AnyVector V>
inline constexpr unsigned lanes_of = sizeof(V) / sizeof(LaneOf<V>);

template <class V, class... Lanes>
concept VectorOf = AnyVector<V> && OneOf<LaneOf<V>, Lanes...>;

/// `Vector<int16, 64>` is v32int16.
template <class Lane, unsigned bytes>
using Vector __attribute__((vector_size(bytes))) = Lane;

/// A vector of `bytes` bytes with the lanes of V.
template <AnyVector V, unsigned bytes>
using Resized = Vector<LaneOf<V>, bytes>;

template <AnyVector V>
inline constexpr bool has_signed_lanes = __is_signed(LaneOf<V>);

}  // namespace tilesim
