#pragma once

#include <string_view>
#include <utility>

// The hart's own CSRs. Those of the matrix unit are in isa/ame.
namespace tilesim::riscv::csr {

// clang-format off
#define TILESIM_NAMED_CSRS(X) \
  X(fflags, 0x001)        X(frm, 0x002)           X(fcsr, 0x003)          X(mstatus, 0x300)       \
  X(misa, 0x301)          X(mie, 0x304)           X(mtvec, 0x305)         X(mstatush, 0x310)      \
  X(mcountinhibit, 0x320) X(mscratch, 0x340)      X(mepc, 0x341)          X(mcause, 0x342)        \
  X(mtval, 0x343)         X(mip, 0x344)           X(tselect, 0x7a0)       X(tdata1, 0x7a1)        \
  X(tdata2, 0x7a2)        X(mcycle, 0xb00)        X(minstret, 0xb02)      X(mcycleh, 0xb80)       \
  X(minstreth, 0xb82)     X(cycle, 0xc00)         X(time, 0xc01)          X(instret, 0xc02)       \
  X(cycleh, 0xc80)        X(timeh, 0xc81)         X(instreth, 0xc82)      X(mvendorid, 0xf11)     \
  X(marchid, 0xf12)       X(mimpid, 0xf13)        X(mhartid, 0xf14)       X(mconfigptr, 0xf15)
// clang-format on

enum Number : unsigned {
#define X(name, number) name = (number),
  TILESIM_NAMED_CSRS(X)
#undef X
};

inline constexpr std::pair<unsigned, std::string_view> names[] = {
#define X(name, number) {number, #name},
    TILESIM_NAMED_CSRS(X)
#undef X
};

#undef TILESIM_NAMED_CSRS

/// The matrix unit's field of mstatus. Ztt gives it no position, so this is the toolchain's.
inline constexpr unsigned mstatus_ms_shift = 25;

}  // namespace tilesim::riscv::csr
