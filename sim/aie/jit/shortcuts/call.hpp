#pragma once

#include <optional>

#include "sim/aie/compile/ir/lanes.hpp"
#include "sim/aie/jit/emit/host_builder.hpp"

namespace tilesim::shortcuts {

/// One machine operation, as its shortcut sees it. A shortcut is inline host code for the operands
/// that kernels mostly meet. The rest go to the operation's lane function, which defines the
/// result.
class Call {
 public:
  Call(jit::HostBuilder& builder, const jit::Site& site, aie::Architecture target,
       llvm::ArrayRef<llvm::Value*> operands);

  const jit::Site& site;
  const aie::Architecture target;
  const llvm::ArrayRef<llvm::Value*> operands;

  /// Conditions of the running code: the lane function must run, or a notice is due.
  [[nodiscard]] Lanes is_unusual() const { return unusual_lanes_.any() | is_unusual_; }
  Lanes is_notable;
  unsigned notice_index = 0;
  /// How many live lanes the saturation mode clamped, as 64 bits.
  Lanes clamped_lanes;
  /// False once it turns out that this site can have no shortcut.
  bool is_covered = true;

  void require(bool holds) { is_covered &= holds; }
  void leave_if_any(const Lanes& condition);
  /// `notice` is one of `usual_notices`.
  void raise_if_any_live(const aie::Notice& notice, const Lanes& condition);
  void count_as_clamped(const Lanes& condition);

  /// How many lanes of the result are worth computing, which must be `bits` wide.
  unsigned live_count(unsigned bits);
  /// An operand's first `count` lanes.
  Lanes vector(unsigned index, unsigned bits, unsigned count);
  Lanes scalar(unsigned index, unsigned bits = 32);
  Lanes boolean(unsigned index) { return scalar(index, 64) > 0; }
  /// The bits of a scalar operand under `mask`, if they are the same on every run.
  std::optional<std::uint32_t> known(unsigned index, std::uint32_t mask);
  Lanes flag(unsigned index, std::uint32_t bit);

  Lanes rounding() { return mode(offsetof(aie::Modes, rounding), 32) & 15; }
  Lanes saturation() { return mode(offsetof(aie::Modes, saturation), 32) & 3; }
  Lanes is_rounding_chosen() { return mode(offsetof(aie::Modes, rounding_chosen), 8) > 0; }
  /// `table[index]`.
  Lanes look_up(llvm::ArrayRef<std::uint64_t> table, const Lanes& index);

 private:
  Lanes live_bits(const Lanes& condition);
  Lanes mode(std::size_t offset, unsigned bits);

  jit::HostBuilder& builder_;
  Lanes is_unusual_;
  // Comparisons gather here as the host leaves them, since `any` costs far more than `|`.
  static constexpr unsigned mask_bits = 256;
  Lanes unusual_lanes_;
};

}  // namespace tilesim::shortcuts
