#pragma once

#include <string>

#include "isa/riscv/instruction.hpp"

namespace tilesim::riscv {

/// As an assembler would take it, with no aliases. `custom_csr` names a CSR that the hart lacks.
std::string disassemble(const Instruction& in, std::uint64_t pc, std::string_view custom_csr = {});

}  // namespace tilesim::riscv
