// Pointer steps that walk one, two or three dimensions. A size here is one less than a count of
// elements, and each step is the whole move from the last element before it.
#pragma once

#include "native.h"

struct dims_2d_t {
  unsigned num1 = 0;
  int inc1 = 0, inc2 = 0;
  addr_t count1 = 0;

  dims_2d_t() = default;
  TILESIM_INLINE dims_2d_t(unsigned size1, int inc1, int inc2, addr_t count1 = 0)
      : num1(size1), inc1(inc1), inc2(inc2), count1(count1) {}
};

struct dims_3d_t {
  unsigned num1 = 0;
  int inc1 = 0;
  unsigned num2 = 0;
  int inc2 = 0, inc3 = 0;
  addr_t count1 = 0, count2 = 0;

  dims_3d_t() = default;
  TILESIM_INLINE dims_3d_t(unsigned size1, int inc1, unsigned size2, int inc2, int inc3,
                           addr_t count1 = 0, addr_t count2 = 0)
      : num1(size1),
        inc1(inc1),
        num2(size2),
        inc2(inc2),
        inc3(inc3),
        count1(count1),
        count2(count2) {}
};

// These two take counts of elements and the stride of each dimension.
TILESIM_INLINE dims_2d_t dims_2d_from_steps(unsigned size1, int step1, int step2,
                                            addr_t count1 = 0) {
  const int row = (size1 - 1) * step1;
  return {size1 - 1, step1, step2 - row, count1};
}

TILESIM_INLINE dims_3d_t dims_3d_from_steps(unsigned size1, int step1, unsigned size2, int step2,
                                            int step3, addr_t count1 = 0, addr_t count2 = 0) {
  const int row = (size1 - 1) * step1;
  const int plane = (size2 - 1) * step2 + row;
  return {size1 - 1, step1, size2 - 1, step2 - row, step3 - plane, count1, count2};
}

template <class T>
TILESIM_INLINE T* byte_incr(T* pointer, int bytes) {
  return (T*)((const volatile char*)pointer + bytes);
}

template <class T>
TILESIM_INLINE T* add_2d_byte(T* pointer, int off, int size1, addr_t& count1, int inc1) {
  const int step = tilesim::op::step_2d<int>(off, size1, count1, inc1);
  count1 = tilesim::op::count_2d<addr_t>(size1, count1);
  return ::byte_incr(pointer, step);
}

template <class T>
TILESIM_INLINE T* add_3d_byte(T* pointer, int off, int size1, addr_t& count1, int inc1, int size2,
                              addr_t& count2, int inc2) {
  const int step = tilesim::op::step_3d<int>(off, size1, count1, inc1, size2, count2, inc2);
  count2 = tilesim::op::count_3d<addr_t>(size1, count1, size2, count2);
  count1 = tilesim::op::count_2d<addr_t>(size1, count1);
  return ::byte_incr(pointer, step);
}

template <class T>
TILESIM_INLINE T* add_2d_ptr(T* pointer, int off, int size1, addr_t& count1, int inc1) {
  return ::add_2d_byte(pointer, off * sizeof(T), size1, count1, inc1 * sizeof(T));
}

template <class T>
TILESIM_INLINE T* add_3d_ptr(T* pointer, int off, int size1, addr_t& count1, int inc1, int size2,
                             addr_t& count2, int inc2) {
  return ::add_3d_byte(pointer, off * sizeof(T), size1, count1, inc1 * sizeof(T), size2, count2,
                       inc2 * sizeof(T));
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_BY_DIMS(unit)                                                                \
  template <class T>                                                                         \
  TILESIM_INLINE T* add_2d_##unit(T* pointer, dims_2d_t& dims) {                             \
    return ::add_2d_##unit(pointer, dims.inc2, dims.num1, dims.count1, dims.inc1);           \
  }                                                                                          \
  template <class T>                                                                         \
  TILESIM_INLINE T* add_3d_##unit(T* pointer, dims_3d_t& dims) {                             \
    return ::add_3d_##unit(pointer, dims.inc3, dims.num1, dims.count1, dims.inc1, dims.num2, \
                           dims.count2, dims.inc2);                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
TILESIM_BY_DIMS(byte)
TILESIM_BY_DIMS(ptr)
#undef TILESIM_BY_DIMS
