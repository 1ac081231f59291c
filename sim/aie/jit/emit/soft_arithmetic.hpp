// The arithmetic that a core leaves to runtime routines, on scalars or on vectors.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace tilesim::jit {

/// Neither a zero divisor nor INT_MIN / -1 may trap the host, so each divides by 1.
llvm::Value* divide(llvm::IRBuilder<>& builder, llvm::Instruction::BinaryOps opcode,
                    llvm::Value* dividend, llvm::Value* divisor);

/// The host makes a negative NaN of an invalid operation, and soft float a positive one.
llvm::Value* with_soft_nan(llvm::IRBuilder<>& builder, llvm::Value* result, llvm::Value* left,
                           llvm::Value* right);

/// The routines saturate to 32 or 64 bits, and a narrower result is cut from that.
llvm::Value* to_integer(llvm::IRBuilder<>& builder, llvm::Value* real, llvm::Type* type,
                        bool is_signed);

}  // namespace tilesim::jit
