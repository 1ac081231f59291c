#include "sim/aie/schedule/plan.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include <bit>

#include "models/aie/bundle_bits.hpp"
#include "sim/aie/compile/ir/loop_hints.hpp"
#include "sim/aie/compile/ir/places.hpp"
#include "sim/aie/fitted.hpp"
#include "sim/aie/guest_headers.hpp"
#include "sim/aie/schedule/device_function.hpp"
#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/routine_costs.hpp"
#include "sim/aie/schedule/scheduled_function.hpp"

namespace tilesim::schedule {
namespace {

using Bundle = std::vector<unsigned>;

// A block's bundles. A loop's wrap round, and what strayed into a neighbour is left out.
std::vector<Bundle> bundles_of(const ScheduledBlock& scheduled) {
  std::vector<Bundle> bundles(scheduled.length);
  for (unsigned index = 0; index < scheduled.cycles.size(); ++index) {
    const int cycle =
        scheduled.loop ? scheduled.cycles[index] % scheduled.length : scheduled.cycles[index];
    if (cycle >= 0 && cycle < scheduled.length && scheduled.block.code[index].issue.slots != 0) {
      bundles[cycle].push_back(index);
    }
  }
  return bundles;
}

// Vector adds and compares go to the move slot, and mlir-aie's guide counts them as vector
// instructions. That all else there with a vector operand counts too is assumed.
std::uint8_t bits_of(const MachineBlock& block, const Bundle& bundle) {
  using enum models::aie::BundleBit;
  const auto is_vector = [&](const Input& input) {
    return block.values[input.value].file == File::vector;
  };
  std::uint8_t bits = 0;
  for (const unsigned index : bundle) {
    const MachineInstruction& instruction = block.code[index];
    const aie::Slots slots = instruction.issue.slots;
    if (instruction.uses_memory() || instruction.has(Kind::spill)) {
      bits |= instruction.writes_memory() || slots == aie::slot::st ? issues_store : issues_load;
    } else if (slots == aie::slot::vec ||
               (slots == aie::slot::mv && std::ranges::any_of(instruction.inputs, is_vector))) {
      bits |= issues_vector;
    }
  }
  return bits;
}

class Planner {
 public:
  Planner(llvm::Function& function, aie::Architecture target, unsigned max_stages)
      : original_(function),
        device_(function),
        aliasing_(device_.function()),
        scheduled_(schedule_function(device_.function(), target, max_stages, aliasing_)) {
    plan.frame = lay_out_frame(function, target);
    list_routines(target);
    for (const llvm::Loop* loop : aliasing_.loops().getLoopsInPreorder()) {
      loop_numbers_[loop] = plan.loops.size();
      plan.loops.push_back(describe(*loop, plan.loop_code.emplace_back()));
    }
    for (const llvm::BasicBlock& block : device_.function()) add(block);
    for (LoopReport& report : plan.loops)
      std::ranges::stable_sort(report.instructions, {}, &ScheduledInstruction::cycle);
    for (const llvm::Loop* loop : aliasing_.loops().getLoopsInPreorder()) charge_filling(*loop);
    for (const llvm::Instruction* start : device_.dropped()) {
      pay(start, {place_of(*start), Cause::issue, 1, {}});
    }
  }

  Plan plan;

 private:
  [[nodiscard]] SourceLocation place_of(const llvm::Instruction& instruction) const {
    return compile::place_of(instruction, original_);
  }

  void list_routines(aie::Architecture target) {
    for (const llvm::Instruction& instruction : llvm::instructions(device_.function())) {
      const std::string routine = routine_called(instruction);
      if (routine.empty() || !plan.routines.insert(routine).second) continue;
      const unsigned bytes = routine_frames(routine) * aie::widest_access_bytes(target);
      if (bytes <= plan.frame.routine_bytes) continue;
      plan.frame.routine = routine;
      plan.frame.routine_bytes = bytes;
    }
  }

  LoopReport describe(const llvm::Loop& loop, LoopCode& code) {
    LoopReport report;
    report.function = original_.getName();
    report.block = loop.getHeader()->getName();
    const llvm::DILocation* start = loop.getStartLoc();
    report.place =
        start != nullptr && start->getLine() != 0 && !compile::is_guest_header(start->getFilename())
            ? SourceLocation{start->getFilename().str(), start->getLine(), start->getColumn()}
            : place_of(*loop.getHeader()->getTerminator());
    report.depth = loop.getLoopDepth();
    report.least_trips = compile::trip_promise(loop).least;
    if (const unsigned trips = aliasing_.evolution().getSmallConstantTripCount(&loop)) {
      report.least_trips = report.trips = trips;
    }
    const ScheduledBlock& header = scheduled_.at(loop.getHeader());
    if (!header.loop) {
      report.bound = loop.isInnermost()
                         ? Bound{Bound::Kind::branches,
                                 "its body branches, and only a single block is pipelined"}
                         : Bound{Bound::Kind::outer,
                                 "it holds another loop, and only an innermost one is pipelined"};
      return report;
    }
    const LoopSchedule& schedule = *header.loop;
    report.is_zero_overhead = header.facts.is_zero_overhead;
    report.pipeliner = schedule.pipeliner;
    report.stages = schedule.stages();
    report.lowest_ii = schedule.lowest_ii;
    report.highest_ii = schedule.highest_ii;
    report.resource_ii = schedule.resource_ii;
    report.recurrence_ii = schedule.recurrence_ii;
    report.prologue_bundles = (schedule.stages() - 1) * schedule.ii;
    report.epilogue_bundles = schedule.length - schedule.ii;
    report.bound = {schedule.bound, schedule.explanation};
    for (const unsigned index : schedule.chain) {
      const MachineInstruction& link = header.block.code[index];
      report.bound.chain.push_back(entry(link, header.cycles[index], link.issue.slots, code.chain));
    }
    return report;
  }

  ScheduledInstruction entry(const MachineInstruction& instruction, int cycle, unsigned slots,
                             std::vector<MachineInstruction>& code) const {
    code.push_back({.name = {},
                    .origin = nullptr,
                    .issue = {static_cast<aie::Slots>(slots)},
                    .kind = instruction.kind,
                    .row = instruction.row});
    return {instruction.name, place_of(*instruction.origin), static_cast<unsigned>(cycle),
            slots == 0 ? 0U : std::countr_zero(slots)};
  }

  void add(const llvm::BasicBlock& block) {
    const ScheduledBlock& scheduled = scheduled_.at(&block);
    const std::vector<Bundle> bundles = bundles_of(scheduled);
    std::optional<std::size_t> loop;
    if (const llvm::Loop* around = aliasing_.loops().getLoopFor(&block))
      loop = loop_numbers_.at(around);

    unsigned bytes = 0;
    for (const Bundle& bundle : bundles) {
      bytes += assumed::bundle_bytes[std::min(bundle.size(), slot_names.size())];
      note_shared_banks(scheduled.block, bundle);
      if (loop) list(scheduled, bundle, plan.loops[*loop], plan.loop_code[*loop]);
    }
    if (loop) {
      LoopReport& report = plan.loops[*loop];
      report.ii += scheduled.length;
      report.code_bytes += bytes;
    }
    // The prologue and the epilogue hold each instruction once for every further stage.
    plan.code_bytes += bytes * (scheduled.loop ? scheduled.loop->stages() : 1);
    plan.frame.spill_bytes = std::max<std::uint64_t>(plan.frame.spill_bytes, scheduled.spill_bytes);
    charge(block, scheduled, bundles, loop);
  }

  void list(const ScheduledBlock& scheduled, const Bundle& bundle, LoopReport& report,
            LoopCode& code) const {
    for (const unsigned index : bundle) {
      report.instructions.push_back(entry(scheduled.block.code[index],
                                          report.ii + scheduled.cycles[index],
                                          scheduled.slots[index], code.body));
    }
  }

  void note_shared_banks(const MachineBlock& block, const Bundle& bundle) {
    std::vector<const llvm::Instruction*> accesses;
    for (const unsigned index : bundle) {
      if (block.code[index].uses_memory()) accesses.push_back(block.code[index].origin);
    }
    std::ranges::sort(accesses,
                      [](const auto* a, const auto* b) { return a != b && a->comesBefore(b); });
    for (const llvm::Instruction*& access : accesses) access = device_.original(access);
    for (unsigned later = 1; later < accesses.size(); ++later) {
      plan.shared_bundles.push_back(
          {accesses[later], {accesses.begin(), accesses.begin() + later}});
    }
  }

  // An event reads the clock as it issues, and a callee starts after the delay slots.
  void charge(const llvm::BasicBlock& block, const ScheduledBlock& scheduled,
              const std::vector<Bundle>& bundles, std::optional<std::size_t> loop) {
    const std::vector<MachineInstruction>& code = scheduled.block.code;
    const llvm::Instruction* start = device_.start_of(block);
    int paid = 0;
    const auto pay_until = [&](int end) {
      for (; paid < std::min(end, scheduled.length); ++paid) {
        // An empty bundle is put down to the instruction that it keeps waiting.
        const auto busy =
            std::find_if_not(bundles.begin() + paid, bundles.end(), std::mem_fn(&Bundle::empty));
        const Bundle& bundle = bundles[paid];
        const bool only_spills =
            std::ranges::all_of(bundle, [&](unsigned at) { return code[at].kind == Kind::spill; });
        const llvm::Instruction* origin = busy == bundles.end()
                                              ? block.getTerminator()
                                              : code[(*busy)[paid % busy->size()]].origin;
        pay(start,
            {place_of(*origin),
             bundle.empty() ? Cause::latency
             : only_spills  ? Cause::spill
                            : Cause::issue,
             1, loop},
            bits_of(scheduled.block, bundle));
      }
    };
    for (unsigned index = 0; index < code.size(); ++index) {
      const MachineInstruction& instruction = code[index];
      if (instruction.callee_cycles != 0) {
        pay(start,
            {place_of(*instruction.origin), Cause::runtime_call, instruction.callee_cycles, loop});
      } else if (instruction.kind == Kind::event || instruction.kind == Kind::call) {
        pay_until(scheduled.cycles[index] +
                  (instruction.kind == Kind::call ? 1 + issue::delay_slots : 0));
        start = device_.original(instruction.origin)->getNextNode();
      }
    }
    pay_until(scheduled.length);
  }

  // A pipelined loop takes II a trip, and the rest of one iteration once. The way out pays that.
  void charge_filling(const llvm::Loop& loop) {
    const std::size_t number = loop_numbers_.at(&loop);
    const LoopReport& report = plan.loops[number];
    if (report.epilogue_bundles == 0) return;
    const llvm::Instruction* exit = device_.start_of(*loop.getExitBlock());
    pay(exit, {report.place, Cause::latency, report.epilogue_bundles, number});
  }

  void pay(const llvm::Instruction* at, Share share, std::uint8_t bits = 0) {
    Charge& charge = plan.charges[at];
    charge.cycles += share.cycles;
    charge.bundles.resize(charge.cycles, bits);
    const auto [index, is_new] = share_indices_.try_emplace(
        {at, share.cause, share.loop, share.place.line, share.place.file}, charge.shares.size());
    if (is_new) {
      charge.shares.push_back(std::move(share));
    } else {
      charge.shares[index->second].cycles += share.cycles;
    }
  }

  const llvm::Function& original_;
  DeviceFunction device_;
  Aliasing aliasing_;
  ScheduledFunction scheduled_;
  llvm::DenseMap<const llvm::Loop*, std::size_t> loop_numbers_;
  // Where each charge keeps its share of a cause, a loop, a line and a file.
  std::map<std::tuple<const llvm::Instruction*, Cause, std::optional<std::size_t>, unsigned,
                      std::string>,
           std::size_t>
      share_indices_;
};

}  // namespace

Plan plan_function(llvm::Function& function, aie::Architecture target, unsigned max_stages) {
  return std::move(Planner(function, target, max_stages).plan);
}

}  // namespace tilesim::schedule
