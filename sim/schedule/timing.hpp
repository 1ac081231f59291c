#pragma once

#include <cstdint>
#include <unordered_map>

#include "isa/aie/architecture.hpp"

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace tilesim::schedule {

/// The predicted cycles of each straight run of code, by the instruction that begins it. A run
/// ends with its block, a call or an event.
using Charges = std::unordered_map<const llvm::Instruction*, std::uint32_t>;

Charges predict_cycles(llvm::Function& function, aie::Architecture target);

}  // namespace tilesim::schedule
