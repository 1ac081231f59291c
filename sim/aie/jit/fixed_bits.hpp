#pragma once

#include <llvm/IR/IRBuilder.h>

#include <span>

#include "sim/aie/jit/runtime/image.hpp"

// A shortcut is chosen by the bits of a scalar that never change, such as a multiply's mode. Code
// that is cut off from where the scalar is made has to be told of them.
namespace tilesim::jit {

/// For each operand of an operation's placeholder. An access has none.
std::vector<FixedBits> fixed_bits_of(const llvm::CallInst& placeholder, const Site& site);

/// The same value, in a form that shows those bits.
llvm::Value* showing(FixedBits bits, llvm::Value* operand, llvm::IRBuilder<>& builder);

/// Shows those of each placeholder's operands, before new phis hide where they come from.
void keep_fixed_bits(llvm::Function& function, const Image& image);

/// Equal for placeholders that expand alike, if their types are equal too.
std::string expansion_key(const llvm::CallInst& placeholder, const Site& site,
                          std::span<const FixedBits> operands);

}  // namespace tilesim::jit
