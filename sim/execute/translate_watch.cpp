// Host code for the markers that watch lanes. Both tiers run the same.
#include "sim/compile/places.hpp"
#include "sim/compile/surprises.hpp"
#include "sim/execute/shape.hpp"
#include "sim/execute/translate_call.hpp"
#include "sim/shortcuts/lanes.hpp"

namespace tilesim::execute {

using llvm::Value;
using shortcuts::Lanes;

Value* CallTranslator::harmed(const llvm::CallInst& call, Values arguments) {
  Lanes harm(builder_, arguments[1]);
  if (harm.value()->getType()->isVectorTy()) {
    const LiveLanes::Mask live = live_lanes_.bytes_of(call);
    std::vector<std::uint8_t> used(harm.as_lanes_of(8).count());
    for (std::size_t byte = 0; byte < used.size(); ++byte) used[byte] = live[byte] ? 0xFF : 0;
    const Lanes mask(builder_, llvm::ConstantDataVector::get(call.getContext(), used));
    harm = (harm & mask.as(harm.value()->getType())) > 0;
  }
  Site& site = host_.add_site(compile::place_of(call));
  site.message = compile::text_of_surprise(call);
  builder_.when(builder_.CreateFreeze(harm.any().value()),
                [&] { builder_.call<&Machine::raise_surprise>(site); });
  return arguments[0];
}

void CallTranslator::sum_step(const llvm::CallInst& call, Values arguments) {
  constexpr unsigned from = 0, to = 1, before = 2, after = 3, first_narrowing = 4;
  const auto& last = llvm::cast<llvm::Instruction>(**std::prev(call.arg_end()));
  const LiveLanes::Mask live = live_lanes_.of(last);
  std::vector<unsigned> used;
  for (unsigned lane = 0; lane < last.getType()->getPrimitiveSizeInBits() / 16; ++lane) {
    if (live[lane]) used.push_back(lane);
  }
  const std::optional<Shape> shape = shape_of(call.getArgOperand(after)->getType());
  if (!shape || used.empty() || used.size() * sizeof(float) > aie::Register::capacity) return;

  Site& site = host_.add_site(compile::place_of(call));
  site.bytes = shape->size;
  site.result = {static_cast<std::uint16_t>(used.size() * sizeof(float)), sizeof(float)};
  const auto used_lanes = [&](unsigned index, unsigned bits) {
    return Lanes(builder_, arguments[index]).as_lanes_of(bits).pick(used.size(), [&](unsigned at) {
      return used[at];
    });
  };
  const auto kept = [&](unsigned step) {
    return (used_lanes(step + 1, 16).resized(32) << 16).as_floats();
  };
  const auto dropped = [&](unsigned step) { return used_lanes(step, 32).as_floats() - kept(step); };
  const auto size = [&](unsigned step) { return kept(step).as_lanes_of(32) & 0x7FFFFFFF; };

  Value* address = builder_.address_of(arguments[to]);
  builder_.when(builder_.CreateICmpEQ(builder_.address_of(arguments[from]), address), [&] {
    Lanes total = dropped(first_narrowing);
    Lanes peak = size(first_narrowing);
    for (unsigned step = first_narrowing + 2; step < arguments.size(); step += 2) {
      total = total + dropped(step);
      peak = peak.max(size(step));
    }
    std::size_t offset = offsetof(GuestState, operands);
    for (Value* operand : {arguments[before], arguments[after], total.value(), peak.value()}) {
      builder_.CreateAlignedStore(operand, builder_.field(offset),
                                  llvm::Align(alignof(aie::Register)));
      offset += sizeof(aie::Register);
    }
    builder_.call<&Machine::step_sum>(site, address);
  });
}

}  // namespace tilesim::execute
