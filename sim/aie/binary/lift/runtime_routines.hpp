// The routines that a compiler calls for arithmetic that the core lacks, by libgcc's names.
#pragma once

#include <functional>
#include <string>

#include "sim/aie/binary/lift/core_builder.hpp"

namespace tilesim::binary {

struct RuntimeRoutine {
  std::string
      signature;  ///< As a jit::LibraryFunction's, but with `f` for a float and `g` for a double.
  std::function<Value*(CoreBuilder&, llvm::ArrayRef<Value*>)> compute;
};

/// Null when we have no such routine.
const RuntimeRoutine* find_runtime_routine(const std::string& name);

/// Of a letter in a signature.
llvm::Type* type_of(char letter, CoreBuilder& ir);

}  // namespace tilesim::binary
