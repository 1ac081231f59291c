#include "sim/aie/jit/shortcuts/call.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

#include "isa/aie/float/notices.hpp"

namespace tilesim::shortcuts {

Call::Call(jit::HostBuilder& builder, llvm::CallInst& placeholder, const jit::Site& site,
           const Run& run)
    : builder(builder),
      site(site),
      run(run),
      operands(llvm::drop_end(placeholder.args())),
      site_number_(builder, placeholder.arg_end()[-1]) {
  placeholder.getFnAttr(needed_lanes_attribute).getValueAsString().getAsInteger(10, needed_lanes_);
}

void Call::leave_if_any(const Lanes& condition) {
  const auto* known = llvm::dyn_cast<llvm::Constant>(condition.value());
  if (known == nullptr || !known->isNullValue()) proof.fail_if_any(condition);
}

// The Machine makes a site's first finding, and then lets host code count the rest.
void Call::raise_if(const aie::Notice& notice, const Lanes& condition) {
  llvm::Value* repeats =
      counter(offsetof(jit::GuestState, repeats),
              site_number_ * aie::op::usual_slots + *aie::op::usual_slot(notice));
  const Lanes so_far(builder, builder.CreateLoad(builder.getInt64Ty(), repeats));
  leave_if_any(so_far.equals(0) & condition);
  add_to(repeats, condition.resized(64).value());
}

void Call::raise_if_rounded_by_default(const aie::Notice& notice, const Lanes& is_inexact) {
  const Lanes is_raised = is_inexact & mode(offsetof(aie::Modes, rounding_chosen), 8).equals(0);
  // Any mode but the reset one has leaked from another kernel, which is another finding.
  leave_if_any(is_raised & ~rounding().equals(static_cast<unsigned>(aie::Modes().rounding)));
  raise_if(notice, is_raised);
}

void Call::count_as_clamped(const Lanes& condition) {
  if (!site.counts_clamps) return;
  llvm::Value* bits = live_bits(condition, 1).resized(64).value();
  add_to(counter(offsetof(jit::GuestState, clamped_lanes), site_number_),
         builder.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, bits));
}

void Call::add_to(llvm::Value* counter, llvm::Value* amount) {
  effects.emplace_back([&builder = builder, counter, amount] {
    llvm::Value* before = builder.CreateLoad(builder.getInt64Ty(), counter);
    builder.CreateStore(builder.CreateAdd(before, amount), counter);
  });
}

llvm::Value* Call::counter(std::size_t table, const Lanes& index) {
  return builder.CreateGEP(builder.getInt64Ty(), builder.fixed_pointer(table),
                           index.resized(64).value());
}

Lanes Call::any_live(const Lanes& condition, unsigned stride) {
  return live_bits(condition, stride).any();
}

Lanes Call::live_bits(const Lanes& condition, unsigned stride) {
  llvm::APInt live(condition.count(), 0);
  for (unsigned lane = 0; lane < condition.count(); ++lane)
    live.setBitVal(lane, site.live_lanes[lane * stride]);
  return condition.as_number() & Lanes(builder, builder.getInt(live));
}

unsigned Call::live_count(unsigned bits) {
  const unsigned all = site.result.size * 8 / bits;
  require(site.result.lane_size * 8 == bits && std::has_single_bit(all) && all <= 64);
  if (!is_covered) return 1;
  unsigned count = all;
  while (count > std::max(needed_lanes_, 1U) && !site.live_lanes[count - 1]) --count;
  return std::bit_ceil(count);
}

LaneSources Call::sources(unsigned index, unsigned bits, unsigned count,
                          llvm::function_ref<unsigned(unsigned)> place) {
  const unsigned size = operands[index]->getType()->getPrimitiveSizeInBits();
  const auto lanes = llvm::to_vector(llvm::map_range(llvm::seq(count), place));
  require(size > bits * *llvm::max_element(lanes) && size % bits == 0);
  return is_covered ? run.tracer.trace(operands[index], bits, lanes) : LaneSources(count);
}

Lanes Call::scalar(unsigned index, unsigned bits) {
  return Lanes(builder, operands[index]).as_number().resized(bits);
}

std::optional<std::uint32_t> Call::known(unsigned index, std::uint32_t mask) {
  const llvm::KnownBits bits =
      llvm::computeKnownBits(scalar(index).value(), builder.GetInsertBlock()->getDataLayout());
  if ((mask & ~(bits.Zero | bits.One).getZExtValue()) != 0) return std::nullopt;
  return bits.One.getZExtValue() & mask;
}

Lanes Call::flag(unsigned index, std::uint32_t bit) {
  const std::optional<std::uint32_t> fixed = known(index, bit);
  return fixed ? truth(*fixed != 0) : (scalar(index) & bit) > 0;
}

Lanes Call::look_up(llvm::ArrayRef<std::uint64_t> table, const Lanes& index) {
  llvm::Constant* words = llvm::ConstantDataArray::get(builder.getContext(), table);
  // Named by its bytes, so that equal lookups can be merged.
  const std::string name = llvm::toHex(
      llvm::StringRef(reinterpret_cast<const char*>(table.data()), table.size() * sizeof table[0]));
  auto* global = llvm::cast<llvm::GlobalVariable>(
      builder.GetInsertBlock()->getModule()->getOrInsertGlobal(name, words->getType()));
  global->setInitializer(words);
  global->setConstant(true);
  global->setLinkage(llvm::GlobalValue::PrivateLinkage);
  llvm::Type* word = builder.getInt64Ty();
  return {builder,
          builder.CreateLoad(word, builder.CreateGEP(word, global, index.resized(64).value()))};
}

Lanes Call::rounding_bias(Bias bias, const Lanes& lanes, const Lanes& is_odd,
                          const std::optional<Lanes>& shift) {
  const auto of = [&](bool negative, bool odd) {
    std::array<std::uint64_t, 16> by_mode{};
    for (unsigned code = 0; code < by_mode.size(); ++code)
      by_mode[code] = bias(aie::Rounding(code), negative, odd);
    const Lanes found = look_up(by_mode, rounding());
    return shift ? found >> *shift : found;
  };
  const Lanes plain = of(false, false);
  const auto step = [&](const Lanes& condition, const Lanes& other) {
    return condition.choose(lanes.like(other - plain), lanes.like(0));
  };
  return lanes.like(plain) + step(lanes.signed_less(0), of(true, false)) +
         step(is_odd, of(false, true));
}

Lanes Call::mode(std::size_t offset, unsigned bits) {
  llvm::Value* field = builder.byte_in(offsetof(jit::GuestState, modes), builder.getInt64(offset));
  return {builder, builder.CreateLoad(builder.getIntNTy(bits), field)};
}

}  // namespace tilesim::shortcuts
