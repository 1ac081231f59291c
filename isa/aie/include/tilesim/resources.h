// The names by which a kernel tells Peano that two accesses share a memory bank or a stream. Here
// the qualifiers are not part of a type, so the traits always report `none`.
#pragma once

/// Accesses that share a resource are never bundled. Like a bank qualifier, it places nothing.
enum class aie_dm_resource { none, PM, DM, DM_test, stack, a, b, c, d, ab, ac, ad, bc, bd, cd, TM };
enum class aie_stream_resource_in { none, a, b };
enum class aie_stream_resource_out { none, a, b };

template <class T>
struct aie_dm_resource_remove {
  using type = T;
};
template <class T, aie_dm_resource>
struct aie_dm_resource_set : aie_dm_resource_remove<T> {};
template <class T>
struct aie_dm_resource_get {
  static constexpr aie_dm_resource value = aie_dm_resource::none;
};

template <class T>
using aie_dm_resource_remove_t = typename aie_dm_resource_remove<T>::type;
template <class T, aie_dm_resource resource>
using aie_dm_resource_set_t = typename aie_dm_resource_set<T, resource>::type;
template <class T>
inline constexpr aie_dm_resource aie_dm_resource_get_v = aie_dm_resource_get<T>::value;
template <class T, aie_dm_resource resource>
inline constexpr bool aie_dm_resource_is_same_v = resource == aie_dm_resource_get_v<T>;

template <class T>
struct aie_stream_resource_remove : aie_dm_resource_remove<T> {};
template <class T>
using aie_stream_resource_remove_t = T;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_STREAM_TRAITS(Resource)                                  \
  template <class T, Resource>                                           \
  struct Resource##_set : aie_stream_resource_remove<T> {};              \
  template <class T, Resource>                                           \
  using Resource##_set_t = T;                                            \
  template <class T>                                                     \
  struct Resource##_get {                                                \
    static constexpr Resource value = Resource::none;                    \
  };                                                                     \
  template <class T>                                                     \
  inline constexpr Resource Resource##_get_v = Resource##_get<T>::value; \
  template <class T, Resource resource>                                  \
  inline constexpr bool Resource##_is_same_v = resource == Resource##_get_v<T>;
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_STREAM_TRAITS(aie_stream_resource_in)
TILESIM_STREAM_TRAITS(aie_stream_resource_out)
#undef TILESIM_STREAM_TRAITS
