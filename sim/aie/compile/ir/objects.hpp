#pragma once

#include <llvm/Analysis/ValueTracking.h>

namespace tilesim::compile {

/// Each value that `pointer` may have been made from, through any number of steps and merges.
inline llvm::SmallVector<const llvm::Value*> objects_of(const llvm::Value& pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(&pointer, objects, nullptr, 0);
  return objects;
}

}  // namespace tilesim::compile
