#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <optional>

#include "sim/aie/jit/runtime/site.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

struct ByteSource {
  unsigned operand = 0, byte = 0;
};

struct ByteMoves {
  std::vector<std::optional<ByteSource>> sources;  ///< Of each result byte. Empty for a zero.
  bool raises;
};

/// What a row whose flow is `moves` does at one site. Empty unless its scalars are constants.
std::optional<ByteMoves> trace_byte_moves(const aie::Operation& row,
                                          llvm::ArrayRef<llvm::Value*> operands, Shape result,
                                          aie::Architecture target,
                                          const std::bitset<aie::Register::capacity>& live_lanes);

}  // namespace tilesim::jit
