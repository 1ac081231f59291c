// What AMD's aie_api headers name of AIE2's sparse vectors, and tilesim gives no body.
#pragma once

#include "intrinsics/sparse.h"

#if __AIE_ARCH__ == 20

v32bfloat16 extract_sparse_data(v64bfloat16_sparse);
v64bfloat16_sparse shuffle(v64bfloat16_sparse, unsigned mode);

#endif
