#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/IR/ValueHandle.h>

#include <vector>

#include "sim/clang/llvm_fwd.hpp"

// clang draws nothing from a local `restrict`. To have it checked all the same, each gets an alias
// scope like those that the inliner makes of parameters, which LLVM keeps true as it unrolls and
// inlines. The accesses through it also get a second scope that nothing is ever clear of, so the
// optimiser can conclude nothing from either.
namespace tilesim::compile {

/// How the first scope's name begins. The pointer's follows, up to a colon.
inline constexpr llvm::StringLiteral local_restrict_prefix = "tilesim.restricted ";
inline constexpr llvm::StringLiteral second_scope_name = "tilesim.unproven";

/// The address of a load, a store or a call with one pointer, or else null.
const llvm::Value* accessed_pointer(const llvm::Instruction& access);

class LocalRestricts {
 public:
  /// Takes a function as clang wrote it.
  void trace(llvm::Function& function);
  /// Whether `attribute` needs this function's locals in registers.
  [[nodiscard]] bool concerns(const llvm::Function& function) const;
  /// Once the headers are inlined, so that their accesses are in sight.
  void attribute(llvm::Module& module) const;

 private:
  struct Pointer {
    llvm::WeakVH start;
    std::vector<llvm::WeakVH> ends = {};    // Of its block.
    std::vector<llvm::WeakVH> values = {};  // That it is given.
    llvm::MDNode* through;
    llvm::MDNode* clear_of;
  };

  static void attribute(const Pointer& pointer);

  std::vector<Pointer> pointers_;
};

}  // namespace tilesim::compile
