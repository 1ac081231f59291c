// What AMD's aie_api headers name of AIE2's sparse vectors. None of it has a body.
#pragma once

#include "types.h"

#if __AIE_ARCH__ == 20

#define TILESIM_SPARSE(name) \
  struct name {};            \
  struct name##_compress {}; \
  name sparse_pop(name##_compress*&);
TILESIM_SPARSE(v256int4_sparse)
TILESIM_SPARSE(v256uint4_sparse)
TILESIM_SPARSE(v128int8_sparse)
TILESIM_SPARSE(v128uint8_sparse)
TILESIM_SPARSE(v64int16_sparse)
TILESIM_SPARSE(v64uint16_sparse)
TILESIM_SPARSE(v64bfloat16_sparse)
#undef TILESIM_SPARSE

void sparse_reset(auto*& stream);
void sparse_fill(auto*& stream);
v32bfloat16 extract_sparse_data(v64bfloat16_sparse);
v64bfloat16_sparse shuffle(v64bfloat16_sparse, unsigned mode);
v16accfloat mul_4x16_16x4(v64bfloat16, v64bfloat16_sparse);
v16accfloat mac_4x16_16x4_conf(v64bfloat16, v64bfloat16_sparse, v16accfloat, int, int, int);
v16acc64 mul_2x16_16x8(auto...);
v16acc64 mac_2x16_16x8_conf(auto...);

#endif
