#pragma once

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>

#include <bitset>
#include <optional>

#include "sim/aie/jit/runtime/guest_state.hpp"

namespace tilesim::binary {

using RegisterBytes = std::bitset<jit::register_bytes>;

/// Some bytes of GuestState::registers.
struct Span {
  unsigned first, size;

  friend auto operator<=>(const Span&, const Span&) = default;
};

/// Up to 64 bits are an integer, and more a vector of words.
inline llvm::Type* type_of_bytes(llvm::IRBuilderBase& ir, unsigned bytes) {
  if (bytes <= 8) return ir.getIntNTy(8 * bytes);
  return llvm::FixedVectorType::get(ir.getInt32Ty(), bytes / 4);
}

/// The bytes of the registers that a load or a store of lifted code moves, if it does.
inline std::optional<Span> registers_at(const llvm::Instruction& access) {
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&access);
  if (pointer == nullptr) return std::nullopt;
  std::int64_t offset = 0;
  pointer = llvm::GetPointerBaseWithConstantOffset(pointer, offset, access.getDataLayout());
  offset -= offsetof(jit::GuestState, registers);
  if (pointer != access.getFunction()->getArg(0) || offset < 0 || offset >= jit::register_bytes)
    return std::nullopt;
  return Span(offset, access.getDataLayout().getTypeStoreSize(access.getAccessType()));
}

}  // namespace tilesim::binary
