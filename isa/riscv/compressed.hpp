#pragma once

#include "isa/riscv/instruction.hpp"

namespace tilesim::riscv {

/// The instruction that a 16-bit word stands for. Its registers are numbered within their files.
Instruction expand(std::uint16_t word, unsigned xlen);

}  // namespace tilesim::riscv
