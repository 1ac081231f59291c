#pragma once

#include <optional>

#include "sim/aie/compile/ir/lanes.hpp"
#include "sim/aie/jit/emit/host_builder.hpp"

namespace tilesim::shortcuts {

/// Of a placeholder whose site's live lanes are only a guess. It holds Call::needed_lanes.
inline constexpr const char* needed_lanes_attribute = "needed-lanes";

/// One call of a machine operation, while its Shortcut emits host code for it.
class Call {
 public:
  Call(jit::HostBuilder& builder, const jit::Site& site, aie::Architecture target,
       llvm::ArrayRef<llvm::Value*> operands);

  const jit::Site& site;
  const aie::Architecture target;
  const llvm::ArrayRef<llvm::Value*> operands;

  /// True at run time where the operation's function must compute the result after all.
  [[nodiscard]] Lanes is_unusual() const { return unusual_lanes_.any() | is_unusual_; }
  /// True at run time where `usual_notices[notice_index]` is to be raised.
  Lanes is_notable;
  unsigned notice_index = 0;
  /// How many live lanes the saturation mode clamped, as 64 bits.
  Lanes clamped_lanes;
  /// False if the types or constants of this call rule the shortcut out.
  bool is_covered = true;
  /// How many of the result's first lanes are computed even if they are not live.
  unsigned needed_lanes = 0;

  /// `require` gives up the shortcut at compile time, and `leave_if_any` at run time.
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

  /// For each of `lanes`, `bias(rounding mode, is_negative, is_odd) >> shift`.
  Lanes rounding_bias(llvm::function_ref<std::uint64_t(aie::Rounding, bool, bool)> bias,
                      const Lanes& lanes, const Lanes& is_odd,
                      const std::optional<Lanes>& shift = {});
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
