#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/ValueMap.h>

#include "sim/aie/compile/ir/lanes.hpp"
#include "sim/aie/jit/emit/host_builder.hpp"

namespace tilesim::jit {

/// An access may skip the Machine if it is aligned, lies inside its object in the core's own
/// memory, and meets no guard. Where pointers are steps from one root, this works most of that out
/// once.
class AccessChecks {
 public:
  /// The sound pointers are `first` and those after it, a granule apart: `count` in all.
  struct Window {
    llvm::Value *first, *count;
    bool covers_guards;  ///< It is empty if the object has any.
  };

  /// Before any of the function's placeholders is expanded.
  AccessChecks(llvm::Function& function, const Image& image);

  /// Emits the windows of these placeholders, and forgets any earlier ones.
  void share_among(llvm::ArrayRef<llvm::CallInst*> placeholders);
  /// Null for an access that has none.
  [[nodiscard]] const Window* window_for(const llvm::CallInst& access) const;

 private:
  /// A root as the Machine was asked about it, and its answer.
  struct GuardScan {
    llvm::Value* pointer;
    llvm::Instruction* is_unguarded;
  };

  Window window_of(llvm::Value& root, const Site& site, bool covers_guards);

  llvm::Function& function_;
  const Image& image_;
  bool keeps_guards_;
  llvm::ValueMap<const llvm::Value*, GuardScan> scans_;
  llvm::DenseMap<const llvm::CallInst*, Window> windows_;
};

/// Emits the test of one access. It may be true of a sound access too, which then is only slower.
Lanes is_unusual(const Site& access, const Lanes& pointer, const AccessChecks::Window* window,
                 HostBuilder& builder);

}  // namespace tilesim::jit
