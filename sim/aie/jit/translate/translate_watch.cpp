// Host code for the markers that watch lanes. Both tiers run the same.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "isa/numeric/binary32.hpp"
#include "sim/aie/compile/checks/surprises.hpp"
#include "sim/aie/compile/ir/lanes.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/objects.hpp"
#include "sim/aie/compile/ir/places.hpp"
#include "sim/aie/jit/translate/translate_call.hpp"

namespace tilesim::jit {

namespace {

using llvm::Value;
using namespace numeric::binary32;

// A sum may drift by 2^-5 of its peak, which is four to eight units of a bfloat16's last place.
constexpr std::uint32_t most_drift_bits = 5;
// Below this, the lanes are all but subnormal, which is another finding's business.
constexpr std::uint32_t least_peak = (most_drift_bits + 1) << fraction_bits;

/// Where host code finds the record of one sum, as LaneWatch lays it out.
struct SumRecord {
  SumRecord(HostBuilder& builder, const Site& site, const Lanes& address) : builder(builder) {
    Value* start = builder.CreateLoad(
        builder.getPtrTy(),
        builder.CreateConstGEP1_32(builder.getPtrTy(),
                                   builder.fixed_pointer(offsetof(GuestState, sums)), site.number));
    const std::size_t span = LaneWatch::span_of_sums(site);
    const Lanes offset = address & (data_memory.size - 1);
    latest = builder.CreatePtrAdd(start, offset.value());
    drifts = builder.CreatePtrAdd(start, (offset * 2 + span).value());
    peaks = builder.CreatePtrAdd(start, (offset * 2 + 3 * span).value());
  }

  [[nodiscard]] Lanes load(Value* field, const Lanes& like) const {
    return {builder, builder.CreateAlignedLoad(like.value()->getType(), field, llvm::Align(1))};
  }
  void store(Value* field, const Lanes& lanes) const {
    builder.CreateAlignedStore(lanes.value(), field, llvm::Align(1));
  }

  HostBuilder& builder;
  Value *latest, *drifts, *peaks;
};

/// Whether a step reads an object that a step of its function writes: its own, or the other of two
/// buffers that take turns.
bool may_read_a_sum(const llvm::CallInst& step, unsigned from, unsigned to) {
  const auto read = compile::objects_of(*step.getArgOperand(from));
  return llvm::any_of(llvm::instructions(*step.getFunction()), [&](const llvm::Instruction& other) {
    return compile::marker_of(other) == compile::Marker::sum_step &&
           llvm::any_of(compile::objects_of(*other.getOperand(to)),
                        [&](const Value* written) { return llvm::is_contained(read, written); });
  });
}

}  // namespace

Value* CallTranslator::harmed(const llvm::CallInst& call, Values arguments) {
  using namespace llvm::PatternMatch;
  Site& site = host_.add_site(compile::place_of(call));
  site.message = compile::text_of_surprise(call);
  const auto test = [&](Value* harmed_bytes) {
    Lanes harm(builder_, harmed_bytes);
    if (harmed_bytes->getType()->isVectorTy()) {
      const LiveLanes::Mask live = live_lanes_.bytes_of(call);
      std::vector<std::uint8_t> used(harm.as_lanes_of(8).count());
      for (std::size_t byte = 0; byte < used.size(); ++byte) used[byte] = live[byte] ? 0xFF : 0;
      const Lanes mask(builder_, llvm::ConstantDataVector::get(call.getContext(), used));
      harm = (harm & mask.as(harmed_bytes->getType())) > 0;
    }
    builder_.when(builder_.CreateFreeze(harm.any().value()),
                  [&] { builder_.call<&Machine::raise_surprise>(site); });
  };
  // A condition for the whole becomes a branch, and the host's back end sinks the rest behind it.
  Value *is_possible = nullptr, *harm = nullptr;
  if (match(arguments[1], m_Select(m_Value(is_possible), m_Value(harm), m_Zero())) &&
      !is_possible->getType()->isVectorTy()) {
    builder_.when(builder_.CreateFreeze(is_possible), [&] { test(harm); });
  } else {
    test(arguments[1]);
  }
  return arguments[0];
}

void CallTranslator::sum_step(const llvm::CallInst& call, Values arguments) {
  constexpr unsigned from = 0, to = 1, part = 2, before = 3, after = 4, first_narrowing = 5;
  const auto& last = llvm::cast<llvm::Instruction>(**std::prev(call.arg_end()));
  const LiveLanes::Mask live = live_lanes_.of(last);
  std::vector<unsigned> used;
  for (unsigned lane = 0; lane < last.getType()->getPrimitiveSizeInBits() / 16; ++lane) {
    if (live[lane]) used.push_back(lane);
  }
  const bool is_in_memory = !llvm::isa<llvm::ConstantPointerNull>(call.getArgOperand(to));
  const std::size_t room =
      is_in_memory ? Lanes(builder_, arguments[after]).as_lanes_of(16).count() : SIZE_MAX;
  if (used.empty() || used.size() > std::min(room, aie::Register::capacity / sizeof(float))) return;

  Site& site = host_.add_site(compile::place_of(call));
  site.trap = &trap::stalled_sum;
  site.message = "a running sum is kept in bfloat16, and rounding has lost over 3% of it";
  site.writes = is_in_memory;
  site.counter = llvm::cast<llvm::ConstantInt>(arguments[part])->getZExtValue();
  const auto used_lanes = [&](unsigned index, unsigned bits) {
    return Lanes(builder_, arguments[index]).as_lanes_of(bits).pick(used.size(), [&](unsigned at) {
      return used[at];
    });
  };
  const auto kept = [&](unsigned step) { return used_lanes(step + 1, 16).resized(32) << 16; };
  const auto dropped = [&](unsigned step) {
    return used_lanes(step, 32).as_floats() - kept(step).as_floats();
  };

  const Lanes source(builder_, builder_.address_of(arguments[from]));
  const Lanes target(builder_, builder_.address_of(arguments[to]));
  // Most stores of a sum of loads are no running sum, and must stay quick.
  const bool is_carried = !is_in_memory || may_read_a_sum(call, from, to);
  builder_.when(is_carried ? builder_.getTrue() : source.equals(target).value(), [&] {
    Lanes drift = dropped(first_narrowing), peak = kept(first_narrowing) & ~sign_bit;
    for (unsigned step = first_narrowing + 2; step < arguments.size(); step += 2) {
      drift = drift + dropped(step);
      peak = peak.max(kept(step) & ~sign_bit);
    }
    const SumRecord old(builder_, site, source), record(builder_, site, target);
    // A step that does not start where the last one ended belongs to a new sum.
    const Lanes start = Lanes(builder_, arguments[before]).as_lanes_of(16);
    const Lanes goes_on = ~(~old.load(old.latest, start).equals(start)).any();
    drift = goes_on.choose(drift + old.load(old.drifts, drift), drift);
    // The drift is held against the peak, so that a sum is not blamed for passing through zero.
    peak = goes_on.choose(peak.max(old.load(old.peaks, peak)), peak);
    record.store(record.latest, Lanes(builder_, arguments[after]));
    record.store(record.drifts, drift);
    record.store(record.peaks, peak);

    const Lanes size = drift.as_lanes_of(32) & ~sign_bit;
    const Lanes bound = peak.max(least_peak) - (most_drift_bits << fraction_bits);
    builder_.when(
        builder_.CreateFreeze((bound.signed_less(size) & size.signed_less(infinity)).any().value()),
        [&] { builder_.call<&Machine::raise_finding>(site); });
  });
}

}  // namespace tilesim::jit
