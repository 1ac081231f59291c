#pragma once

#include <unordered_set>
#include <vector>

#include "sim/schedule/instruction.hpp"

namespace llvm {
class BasicBlock;
class Function;
}  // namespace llvm

namespace tilesim::schedule {

using InstructionSet = std::unordered_set<const llvm::Instruction*>;

/// Whether the core jumps to a function for this, be it the kernel's own or a runtime routine.
bool is_real_call(const llvm::Instruction& instruction);

/// What the device would run: everything but our markers and the code that only feeds them.
InstructionSet real_instructions(const llvm::Function& function);

/// The machine instructions of a block, in program order.
std::vector<MachineInstruction> select(const llvm::BasicBlock& block, const InstructionSet& real,
                                       aie::Architecture target);

}  // namespace tilesim::schedule
