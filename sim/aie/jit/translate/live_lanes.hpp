#pragma once

#include <bitset>
#include <unordered_map>
#include <vector>

#include "sim/aie/jit/runtime/site.hpp"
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

/// The live bytes of each operand.
using Demands = std::vector<LiveLanes::Mask>;

/// What an instruction needs for the `live` bytes of its result. `row` is its operation, if any.
Demands demands_of(const llvm::Instruction& instruction, const aie::Operation* row,
                   const LiveLanes::Mask& live, aie::Architecture target);

/// A bit for each lane that has one of the bytes.
LiveLanes::Mask lanes_with(const LiveLanes::Mask& bytes, Shape shape);

}  // namespace tilesim::jit
