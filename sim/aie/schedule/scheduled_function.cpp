#include "sim/aie/schedule/scheduled_function.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Instructions.h>

#include "sim/aie/compile/ir/loop_hints.hpp"
#include "sim/aie/schedule/allocate.hpp"
#include "sim/aie/schedule/fuse.hpp"
#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/list_schedule.hpp"
#include "sim/aie/schedule/routine_costs.hpp"
#include "sim/aie/schedule/select.hpp"

namespace tilesim::schedule {
namespace {

using llvm::BasicBlock;

// A counter that nothing else reads counts down, and the jump tests it with no compare. A
// zero-overhead loop needs neither.
void free_the_counter(const llvm::BranchInst& latch, bool is_zero_overhead, BlockSetting& setting) {
  const auto* compare = llvm::dyn_cast<llvm::ICmpInst>(latch.getCondition());
  if (compare == nullptr || !compare->hasOneUse()) return;
  if (is_zero_overhead) setting.free.insert(compare);
  for (const llvm::Value* operand : compare->operand_values()) {
    const auto* part = llvm::dyn_cast<llvm::Instruction>(operand);
    if (part == nullptr || !setting.loop->contains(part)) continue;
    for (const llvm::Value* source : part->operand_values()) {
      const auto* other = llvm::dyn_cast<llvm::Instruction>(source);
      const auto only_counts = [&](const llvm::User* user) {
        return user == compare || user == part || user == other;
      };
      if (other == nullptr || !llvm::all_of(part->users(), only_counts) ||
          !llvm::all_of(other->users(), only_counts))
        continue;
      if (is_zero_overhead) {
        setting.free.insert(part);
        setting.free.insert(other);
      } else if (llvm::isa<llvm::PHINode>(part) != llvm::isa<llvm::PHINode>(other)) {
        setting.countdown = {compare, llvm::isa<llvm::PHINode>(part) ? other : part};
      }
    }
  }
}

class FunctionScheduler {
 public:
  FunctionScheduler(aie::Architecture target, unsigned max_stages, Aliasing& aliasing)
      : target_(target), max_stages_(max_stages), aliasing_(aliasing) {}

  ScheduledFunction run(const llvm::Function& function) {
    for (const llvm::Loop* loop : aliasing_.loops().getLoopsInPreorder()) {
      if (loop->getNumBlocks() == 1) schedule_loop(*loop);
    }
    // As in Peano, a block comes after its successors, whose first bundles can hide its latencies.
    for (const BasicBlock* block : llvm::post_order(&function)) {
      if (!done_.contains(block)) schedule_straight(*block);
    }
    return std::move(done_);
  }

 private:
  [[nodiscard]] MachineBlock prepare(const BasicBlock& block, const BlockSetting& setting) const {
    MachineBlock selected = select(block, setting);
    fuse(selected, target_);
    return selected;
  }

  bool is_counted(const llvm::Loop& loop) {
    return loop.getExitingBlock() != nullptr && loop.getExitingBlock() == loop.getLoopLatch() &&
           llvm::isa<llvm::BranchInst>(loop.getLoopLatch()->getTerminator()) &&
           aliasing_.evolution().hasLoopInvariantBackedgeTakenCount(&loop);
  }

  void schedule_loop(const llvm::Loop& loop) {
    const BasicBlock& block = *loop.getHeader();
    LoopFacts facts{compile::trip_promise(loop).least, is_counted(loop)};
    if (const unsigned trips = aliasing_.evolution().getSmallConstantTripCount(&loop)) {
      facts.least_trips = trips;
    }
    facts.is_zero_overhead =
        facts.is_counted && facts.least_trips.value_or(2) > 1 && llvm::none_of(block, is_real_call);
    facts.hints = compile::pipeline_hints(loop);
    facts.max_stages = max_stages_;

    BlockSetting setting{target_, &loop};
    if (facts.is_zero_overhead) setting.free.insert(block.getTerminator());
    if (facts.is_counted) {
      free_the_counter(llvm::cast<llvm::BranchInst>(*block.getTerminator()), facts.is_zero_overhead,
                       setting);
    }
    done_[&block] = pipeline(prepare(block, setting), facts, target_, aliasing_);
  }

  const ScheduledBlock* scheduled_loop(const BasicBlock* block) const {
    const auto found = done_.find(block);
    return found != done_.end() && found->second.loop ? &found->second : nullptr;
  }

  // Of the blocks that always go on to the same one, only one can be laid out before it.
  bool falls_through(const BasicBlock& block) {
    const BasicBlock* next = block.getSingleSuccessor();
    if (next == nullptr) return false;
    const llvm::Loop* loop = aliasing_.loops().getLoopFor(next);
    if (loop != nullptr && loop->getHeader() == next && loop->contains(&block)) return false;
    return block.sizeWithoutDebug() == 1 || entered_from_above_.insert(next).second;
  }

  BlockSetting setting_for(const BasicBlock& block) {
    BlockSetting setting{target_, aliasing_.loops().getLoopFor(&block)};
    if (falls_through(block)) setting.free.insert(block.getTerminator());
    if (setting.loop != nullptr && setting.loop->getLoopLatch() == &block &&
        is_counted(*setting.loop)) {
      free_the_counter(llvm::cast<llvm::BranchInst>(*block.getTerminator()), false, setting);
    }
    setting.sets_up_loop = llvm::any_of(llvm::successors(&block), [&](const BasicBlock* next) {
      return scheduled_loop(next) != nullptr && scheduled_loop(next)->facts.is_zero_overhead;
    });
    return setting;
  }

  void schedule_straight(const BasicBlock& block) {
    AllocatedBlock code = allocate(prepare(block, setting_for(block)), target_, aliasing_);
    Edges edges = find_dependences(code.block, aliasing_);
    llvm::append_range(edges, code.reuses);
    std::vector<int> margins;
    margins.reserve(code.block.code.size());
    for (const MachineInstruction& instruction : code.block.code)
      margins.push_back(margin(block, code.block, instruction));
    Schedule schedule = list_schedule(code.block, edges, std::move(margins));

    int length = 0;
    for (const auto [instruction, cycle] : llvm::zip(code.block.code, schedule.cycles)) {
      if (instruction.issue.slots != aie::slot::none)
        length = std::max(length, release(block, code.block, instruction) + 1 - cycle);
    }
    for (int& cycle : schedule.cycles) cycle += length - 1;
    done_[&block] = {std::move(schedule), std::move(code.block), length, code.spill_bytes};
  }

  // Its first cycle. What does not wait for the loop before can start in that loop's epilogue.
  int release(const BasicBlock& block, const MachineBlock& code,
              const MachineInstruction& instruction) const {
    const ScheduledBlock* before = scheduled_loop(block.getSinglePredecessor());
    if (before == nullptr) return 0;
    const bool is_held = instruction.kind >= Kind::sets_modes && !instruction.has(Kind::jump);
    int release = is_held ? 0 : before->loop->ii - before->loop->length;
    for (const Input& input : instruction.inputs) {
      const llvm::Value* given = code.values[input.value].live_in;
      if (given != nullptr)
        release =
            std::max(release, ready_time(*before, given) - before->loop->length - input.stage + 1);
    }
    return release;
  }

  // When, from the start of its last iteration, a loop has that value ready.
  static int ready_time(const ScheduledBlock& loop, const llvm::Value* wanted) {
    int ready = 0;
    for (unsigned index = 0; index < loop.cycles.size(); ++index) {
      const MachineInstruction& instruction = loop.block.code[index];
      if (instruction.output &&
          llvm::is_contained(loop.block.values[*instruction.output].live_out, wanted)) {
        ready = std::max(ready, loop.cycles[index] + instruction.issue.latency);
      }
    }
    return ready;
  }

  // How many bundles of `next` pass before it reads a value that `from` hands it.
  int bundles_before_read(const BasicBlock& from, const BasicBlock& next,
                          const llvm::Value* given) const {
    const auto found = done_.find(&next);
    if (found == done_.end()) return 0;
    const ScheduledBlock& reader = found->second;
    int first_read = reader.loop ? reader.loop->length : reader.length;
    for (unsigned index = 0; index < reader.cycles.size(); ++index) {
      for (const auto [value, stage, continues] : reader.block.code[index].inputs) {
        const llvm::Value* read = reader.block.values[value].live_in;
        if (read != nullptr && read->DoPHITranslation(&next, &from) == given) {
          first_read = std::min(first_read, reader.cycles[index] + stage - 1);
        }
      }
    }
    return first_read;
  }

  int bundles_before_access(const BasicBlock& next) const {
    const auto found = done_.find(&next);
    if (found == done_.end()) return 0;
    const ScheduledBlock& scheduled = found->second;
    int first_access = scheduled.length;
    for (unsigned index = 0; index < scheduled.cycles.size(); ++index) {
      if (!scheduled.block.code[index].uses_memory()) continue;
      first_access = std::min(first_access, std::max(scheduled.cycles[index], 0));
    }
    return first_access;
  }

  // The bundles that must follow it in its block, for the sake of the next.
  int margin(const BasicBlock& block, const MachineBlock& code,
             const MachineInstruction& instruction) const {
    int margin = 0;
    for (const BasicBlock* next : llvm::successors(&block)) {
      // Between blocks, Peano takes any access to depend on any store.
      if (instruction.writes_memory()) {
        margin = std::max(
            margin, instruction.memory_stage - plain_memory_stage - bundles_before_access(*next));
      }
      if (!instruction.output) continue;
      for (const llvm::Value* given : code.values[*instruction.output].live_out)
        margin = std::max(margin,
                          instruction.issue.latency - 1 - bundles_before_read(block, *next, given));
    }
    return margin;
  }

  aie::Architecture target_;
  unsigned max_stages_;
  Aliasing& aliasing_;
  ScheduledFunction done_;
  llvm::DenseSet<const BasicBlock*> entered_from_above_;
};

}  // namespace

ScheduledFunction schedule_function(const llvm::Function& function, aie::Architecture target,
                                    unsigned max_stages, Aliasing& aliasing) {
  return FunctionScheduler(target, max_stages, aliasing).run(function);
}

}  // namespace tilesim::schedule
