// What AMD's own aie_api headers expect of their build. Read before them, and only then.
#pragma once

#include <cstring>  // They count on Peano's C++ library to bring it in.

#include "intrinsics.h"

// NOLINTBEGIN(bugprone-reserved-identifier)

// As mlir-aie's build does, leave out the ADF graph interface, which needs Vitis.
#define __AIE_API_AIE_ADF_HPP__

// Only Chess can pin a value to a register.
#define __aie_register(...)
#define __aie_register_keep()
#define __aie_copy(value) (value)
// NOLINTEND(bugprone-reserved-identifier)
#define chess_dont_care(Type) Type()
