#pragma once

#include <llvm/ADT/MapVector.h>

#include "sim/aie/compile/ir/lanes.hpp"

namespace tilesim::jit {

/// Emits the number of trips for which every limit holds. All values have 64 bits.
class StripLength {
 public:
  explicit StripLength(llvm::IRBuilder<>& builder)
      : builder_(builder), fails_(builder, builder.getFalse()) {}

  /// There is no strip at all where this is true.
  void refuse_if(const Lanes& condition) { fails_ = condition | fails_; }
  /// Something that moves by `step` on each trip after the first may move this far in all.
  void limit(const Lanes& room, llvm::Value* step) {
    llvm::Value*& least = rooms_[step];
    least = room.min(least == nullptr ? room.like(most) : Lanes(builder_, least)).value();
  }
  /// All from `low` to `high` move by `step`, and must stay from zero to `last`.
  void keep_within(const Lanes& low, const Lanes& high, const Lanes& last, llvm::Value* step) {
    limit(Lanes(builder_, step).signed_less(0).choose(low, last - high), step);
  }

  [[nodiscard]] Lanes trips() const {
    Lanes further = Lanes(builder_, builder_.getInt32(most));
    for (const auto& [value, room] : rooms_) {
      const Lanes step(builder_, value);
      const Lanes size = step.signed_less(0).choose(-step, step).min(most + 1).max(1).resized(32);
      const Lanes steps(
          builder_, builder_.CreateUDiv(Lanes(builder_, room).resized(32).value(), size.value()));
      further = step.equals(0).choose(further, further.min(steps));
    }
    return fails_.choose(further.like(0), further + 1).resized(64);
  }

 private:
  // So that a division has 32 bits, which is several times as quick on some hosts.
  static constexpr std::uint64_t most = 1 << 30;

  llvm::IRBuilder<>& builder_;
  Lanes fails_;
  llvm::MapVector<llvm::Value*, llvm::Value*> rooms_;  // By step.
};

}  // namespace tilesim::jit
