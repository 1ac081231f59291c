#pragma once

#include <string>

#include "isa/ame/csr.hpp"
#include "isa/riscv/instruction.hpp"

namespace tilesim::riscv {

/// As an assembler would take it, with no aliases. Ztt's instructions and CSRs are named too.
std::string disassemble(const Instruction& in, std::uint64_t pc,
                        const ame::CsrMap& matrix_csrs = ame::toolchain_csrs);

}  // namespace tilesim::riscv
