#pragma once

#include "sim/ame/machine/library.hpp"
#include "sim/check/subject/subject.hpp"

namespace tilesim::check {

extern const Toolchain riscv_toolchain;

/// For a subject that `riscv_toolchain` built.
const RiscvLibrary& library_of(const Subject& subject);

/// What, beyond its sources and flags, sets a RISC-V case's subject apart.
std::string riscv_key(const Case& one);

}  // namespace tilesim::check
