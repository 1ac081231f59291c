#pragma once

#include <map>
#include <optional>

#include "sim/aie/jit/strips/strip_length.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

/// An integer that is `base + offset + trip * step` on each trip of a strip. Those that differ by a
/// constant have the same base and step.
struct Stride {
  llvm::Value* base;
  std::int64_t offset;
  llvm::Value* step;
};

/// The offsets of some Strides with one base and step.
struct Spread {
  std::int64_t low = INT64_MAX, high = INT64_MIN;

  void add(std::int64_t offset) {
    low = std::min(low, offset);
    high = std::max(high, offset);
  }
};

/// Finds the Strides of a loop's values, and emits their bases and steps at the head of a strip.
class Strides {
 public:
  /// For each phi of the loop's header, its value at the head.
  using Starts = llvm::DenseMap<llvm::PHINode*, llvm::PHINode*>;

  Strides(llvm::Loop& loop, const Starts& starts, llvm::IRBuilder<>& head)
      : loop_(loop), starts_(starts), head_(head) {}

  std::optional<Stride> of(llvm::Value* value);
  /// Its value on the strip's first trip.
  Lanes first(const Stride& stride);
  /// The Strides hold only until a narrow integer that is widened wraps round.
  void end_before_a_wrap(StripLength& length);

 private:
  std::optional<Stride> derive(llvm::Instruction& instruction);
  std::optional<Stride> of_induction(llvm::PHINode& phi);
  std::optional<Stride> of_product(Stride one, Stride other);
  Stride of_cast(llvm::Instruction& cast, const Stride& source);
  llvm::Value* emit(unsigned opcode, llvm::Value* one, llvm::Value* other);
  llvm::Value* emit_cast(unsigned opcode, llvm::Value* value, llvm::Type* type);

  llvm::Loop& loop_;
  const Starts& starts_;
  llvm::IRBuilder<>& head_;
  llvm::DenseMap<llvm::Value*, std::optional<Stride>> found_;
  std::map<std::tuple<unsigned, llvm::Value*, const void*>, llvm::Value*> emitted_;
  // By the narrow base and step, and whether they are signed.
  llvm::MapVector<std::tuple<llvm::Value*, llvm::Value*, unsigned>, Spread> widened_;
};

}  // namespace tilesim::jit
