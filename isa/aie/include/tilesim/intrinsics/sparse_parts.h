// The data, masks and halves of sparse vectors. Peano declares these moves and gives them no body,
// so a kernel that reaches one is refused by name.
#pragma once

#include "compatibility.h"
#include "sparse.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TILESIM_FIELDS(Sparse, Data, put)                \
  TILESIM_BODILESS(Data, extract_##Data, Sparse)         \
  TILESIM_BODILESS(sparsity_t, extract_sparsity, Sparse) \
  TILESIM_BODILESS(Sparse, put, Sparse, Data)            \
  TILESIM_BODILESS(Sparse, put, Sparse, sparsity_t)

#if __AIE_ARCH__ == 20

#define TILESIM_PARTS(Long, Sparse, Data, Half) TILESIM_FIELDS(Sparse, Data, update)
TILESIM_FIELDS(v64bfloat16_sparse, v32bfloat16, update)

#else

#define TILESIM_PART(Whole, Part, get)    \
  TILESIM_BODILESS(Part, get, Whole, int) \
  TILESIM_BODILESS(Whole, insert, Whole, int, Part)
#define TILESIM_WHOLES(Long, Sparse, Data)          \
  Sparse undef_##Sparse();                          \
  Long undef_##Long();                              \
  TILESIM_FIELDS(Sparse, Data, insert)              \
  TILESIM_PART(Long, Data, extract_##Data)          \
  TILESIM_PART(Long, sparsity_t, extract_sparsity)  \
  TILESIM_BODILESS(Long, insert, Long, int, Sparse) \
  TILESIM_BODILESS(Long, set_##Long, int, Sparse)   \
  TILESIM_BODILESS(Long, concat, Sparse, Sparse)    \
  TILESIM_BODILESS(Sparse, shuffle, Sparse, int)    \
  TILESIM_BODILESS(Long, shuffle, Long, int)
#define TILESIM_PARTS(Long, Sparse, Data, Half)  \
  TILESIM_WHOLES(Long, Sparse, Data)             \
  TILESIM_PART(Sparse, Half, extract_##Half)     \
  TILESIM_BODILESS(Sparse, update, Sparse, Data) \
  TILESIM_BODILESS(Sparse, update, Sparse, sparsity_t)

struct v64bfp16ebs8_sparse {};
struct v128bfp16ebs8_sparse {};
struct v256bfp16ebs8_sparse {};
struct v64bfp16ebs16_sparse {};

TILESIM_WHOLES(v256bfp16ebs16_sparse, v128bfp16ebs16_sparse, v64int8)
TILESIM_PART(v128bfp16ebs16_sparse, int, extract_exponent)
TILESIM_PART(v256bfp16ebs16_sparse, int, extract_exponent)
v128bfp16ebs16_sparse extract_v128bfp16ebs16_sparse(v256bfp16ebs16_sparse, int);
v128bfp16ebs16_sparse insert(v128bfp16ebs16_sparse, int, v32int8);
v32int8 extract_v32int8(int, v128bfp16ebs16_sparse);

// fifo.h builds the reset and the stepping pops on these two.
#define TILESIM_STREAM(Sparse)                            \
  template <>                                             \
  struct tilesim::floating::Stream<Sparse##_unaligned> {  \
    using Item = Sparse;                                  \
  };                                                      \
  void fifo_ld_fill(Sparse##_unaligned*&, fifo_state_t&); \
  Sparse fifo_ld_pop(Sparse##_unaligned*&, fifo_state_t&);
TILESIM_STREAM(v128bfp16ebs16_sparse)
TILESIM_STREAM(v256bfp16ebs16_sparse)
#undef TILESIM_STREAM

#endif
// NOLINTEND(bugprone-macro-parentheses)

TILESIM_PARTS(v512int4_sparse, v256int4_sparse, v128int4, v64int4)
TILESIM_PARTS(v512uint4_sparse, v256uint4_sparse, v128uint4, v64uint4)
TILESIM_PARTS(v256int8_sparse, v128int8_sparse, v64int8, v32int8)
TILESIM_PARTS(v256uint8_sparse, v128uint8_sparse, v64uint8, v32uint8)
TILESIM_PARTS(v128int16_sparse, v64int16_sparse, v32int16, v16int16)
TILESIM_PARTS(v128uint16_sparse, v64uint16_sparse, v32uint16, v16uint16)
#undef TILESIM_PARTS
#undef TILESIM_WHOLES
#undef TILESIM_PART
#undef TILESIM_FIELDS
