#pragma once

#include <bitset>
#include <unordered_map>

#include "isa/aie/architecture.hpp"
#include "isa/aie/register.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

/// Finds the lanes of each vector that can reach memory or a scalar. An API call on 16 floats runs
/// 64 lanes wide on AIE2P, and what happens in the other 48 must raise no finding.
class LiveLanes {
 public:
  using Mask = std::bitset<aie::Register::capacity>;

  LiveLanes(const llvm::Function& function, aie::Architecture target);

  /// A bit for each lane of the result.
  [[nodiscard]] Mask of(const llvm::Instruction& instruction) const;
  /// A bit for each of its bytes.
  [[nodiscard]] Mask bytes_of(const llvm::Instruction& instruction) const;

 private:
  std::unordered_map<const llvm::Value*, Mask> live_bytes_;
};

}  // namespace tilesim::jit
