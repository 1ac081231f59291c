// Read before AMD's own aie_api headers, and only then. They name some of Peano's types and
// intrinsics that no kernel can run, since Peano too only declares them. A kernel that reaches one
// is refused by name, where Peano's would fail to link.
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

namespace tilesim {

/// What an intrinsic with no body returns: whatever its caller expects.
struct Unimplemented {
  template <class T>
  operator T() const;
};

}  // namespace tilesim

#define TILESIM_DECLARED(name) \
  template <class... Operands> \
  tilesim::Unimplemented name(Operands...);

#if __AIE_ARCH__ == 20

v8cacc64 broadcast_zero_to_v8cacc64();
v8cacc64 add_conf(v8cacc64, v8cacc64, int, int, int, int);
v8cacc64 sub_conf(v8cacc64, v8cacc64, int, int, int, int);

#define TILESIM_DECLARED_PRODUCT(name) \
  TILESIM_DECLARED(name##_elem_8)      \
  TILESIM_DECLARED(name##_elem_8_conf) \
  TILESIM_DECLARED(name##_elem_8_cc)   \
  TILESIM_DECLARED(name##_elem_8_cn)   \
  TILESIM_DECLARED(name##_elem_8_nc)
TILESIM_DECLARED_PRODUCT(mul)
TILESIM_DECLARED_PRODUCT(negmul)
TILESIM_DECLARED_PRODUCT(mac)
TILESIM_DECLARED_PRODUCT(msc)
TILESIM_DECLARED_PRODUCT(addmac)
#undef TILESIM_DECLARED_PRODUCT

#else

TILESIM_DECLARED(broadcast_zero_to_v16cacc64)
TILESIM_DECLARED(srs_to_v8cint16)
TILESIM_DECLARED(srs_to_v16cint16)
TILESIM_DECLARED(srs_to_v4cint32)
TILESIM_DECLARED(srs_to_v8cint32)

#endif
#undef TILESIM_DECLARED
