#include "sim/aie/jit/shortcuts/call.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

#include "isa/aie/float/notices.hpp"

namespace tilesim::shortcuts {

Call::Call(jit::HostBuilder& builder, const jit::Site& site, aie::Architecture target,
           llvm::ArrayRef<llvm::Value*> operands)
    : site(site),
      target(target),
      operands(operands),
      is_notable(builder, builder.getFalse()),
      clamped_lanes(builder, builder.getInt64(0)),
      builder_(builder),
      is_unusual_(is_notable),
      unusual_lanes_(Lanes(builder, builder.getIntN(mask_bits, 0)).as_lanes_of(32)) {}

void Call::leave_if_any(const Lanes& condition) {
  const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(condition.value());
  const unsigned bits =
      comparison ? comparison->getOperand(0)->getType()->getScalarSizeInBits() : 1;
  if (bits * condition.count() % mask_bits != 0) {
    is_unusual_ = condition.any() | is_unusual_;
    return;
  }
  const Lanes masks = condition.resized(bits, true).as_lanes_of(32);
  for (unsigned first = 0; first < masks.count(); first += mask_bits / 32)
    unusual_lanes_ = masks.part(first, mask_bits / 32) | unusual_lanes_;
}

void Call::raise_if_any_live(const aie::Notice& notice, const Lanes& condition) {
  using aie::op::usual_notices;
  notice_index = std::ranges::find(usual_notices, &notice) - usual_notices.begin();
  is_notable = live_bits(condition).any();
}

void Call::count_as_clamped(const Lanes& condition) {
  llvm::Value* bits = live_bits(condition).resized(64).value();
  clamped_lanes = {builder_, builder_.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, bits)};
}

Lanes Call::live_bits(const Lanes& condition) {
  llvm::APInt live(condition.count(), 0);
  for (unsigned lane = 0; lane < condition.count(); ++lane)
    live.setBitVal(lane, site.live_lanes[lane]);
  return condition.as_number() & Lanes(builder_, builder_.getInt(live));
}

unsigned Call::live_count(unsigned bits) {
  const unsigned all = site.result.size * 8 / bits;
  require(site.result.lane_size * 8 == bits && std::has_single_bit(all) && all <= 64);
  if (!is_covered) return 1;
  unsigned count = all;
  while (count > std::max(needed_lanes, 1U) && !site.live_lanes[count - 1]) --count;
  return std::bit_ceil(count);
}

Lanes Call::vector(unsigned index, unsigned bits, unsigned count) {
  const unsigned size = operands[index]->getType()->getPrimitiveSizeInBits();
  require(size >= bits * count && size % bits == 0);
  if (is_covered) return Lanes(builder_, operands[index]).as_lanes_of(bits).part(0, count);
  return {builder_, llvm::Constant::getNullValue(
                        llvm::FixedVectorType::get(builder_.getIntNTy(bits), count))};
}

Lanes Call::scalar(unsigned index, unsigned bits) {
  return Lanes(builder_, operands[index]).as_number().resized(bits);
}

std::optional<std::uint32_t> Call::known(unsigned index, std::uint32_t mask) {
  const llvm::KnownBits bits =
      llvm::computeKnownBits(scalar(index).value(), builder_.GetInsertBlock()->getDataLayout());
  if ((mask & ~(bits.Zero | bits.One).getZExtValue()) != 0) return std::nullopt;
  return bits.One.getZExtValue() & mask;
}

Lanes Call::flag(unsigned index, std::uint32_t bit) {
  const std::optional<std::uint32_t> fixed = known(index, bit);
  return fixed ? Lanes(builder_, builder_.getInt1(*fixed != 0)) : (scalar(index) & bit) > 0;
}

Lanes Call::look_up(llvm::ArrayRef<std::uint64_t> table, const Lanes& index) {
  llvm::Constant* words = llvm::ConstantDataArray::get(builder_.getContext(), table);
  auto* global = new llvm::GlobalVariable(*builder_.GetInsertBlock()->getModule(), words->getType(),
                                          true, llvm::GlobalValue::PrivateLinkage, words);
  llvm::Type* word = builder_.getInt64Ty();
  return {builder_,
          builder_.CreateLoad(word, builder_.CreateGEP(word, global, index.resized(64).value()))};
}

Lanes Call::rounding_bias(llvm::function_ref<std::uint64_t(aie::Rounding, bool, bool)> bias,
                          const Lanes& lanes, const Lanes& is_odd,
                          const std::optional<Lanes>& shift) {
  const auto of = [&](bool negative, bool odd) {
    std::array<std::uint64_t, 16> by_mode{};
    for (unsigned code = 0; code < by_mode.size(); ++code)
      by_mode[code] = bias(aie::Rounding(code), negative, odd);
    const Lanes found = look_up(by_mode, mode(offsetof(aie::Modes, rounding), 32) & 15);
    return lanes.like(shift ? found >> *shift : found);
  };
  const Lanes is_negative = lanes.signed_less(0);
  const Lanes even = is_negative.choose(of(true, false), of(false, false));
  return is_odd.choose(is_negative.choose(of(true, true), of(false, true)), even);
}

Lanes Call::mode(std::size_t offset, unsigned bits) {
  llvm::Value* modes = builder_.fixed_pointer(offsetof(jit::GuestState, modes));
  return {builder_, builder_.CreateLoad(builder_.getIntNTy(bits),
                                        builder_.CreatePtrAdd(modes, builder_.getInt64(offset)))};
}

}  // namespace tilesim::shortcuts
