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
#include "sim/aie/schedule/order.hpp"
#include "sim/aie/schedule/routine_costs.hpp"
#include "sim/aie/schedule/select.hpp"

namespace tilesim::schedule {
namespace {

using llvm::BasicBlock;

// The compare of a counted loop, and its counter if nothing else reads that.
void free_the_counter(const llvm::BranchInst& latch, bool counter_too, BlockSetting& setting) {
  const auto* compare = llvm::dyn_cast<llvm::ICmpInst>(latch.getCondition());
  if (compare == nullptr || !compare->hasOneUse()) return;
  setting.free.insert(compare);
  for (const llvm::Value* operand : compare->operand_values()) {
    const auto* part = llvm::dyn_cast<llvm::Instruction>(operand);
    if (!counter_too || part == nullptr || part->getParent() != latch.getParent()) continue;
    for (const llvm::Value* source : part->operand_values()) {
      const auto* other = llvm::dyn_cast<llvm::Instruction>(source);
      const auto only_counts = [&](const llvm::User* user) {
        return user == compare || user == part || user == other;
      };
      if (other != nullptr && llvm::all_of(part->users(), only_counts) &&
          llvm::all_of(other->users(), only_counts)) {
        setting.free.insert(part);
        setting.free.insert(other);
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
  // The block with its registers allocated in two orders: as written, which needs few, and as it
  // would be scheduled if there were registers enough. Peano's own order lies between the two.
  std::vector<ScheduledBlock> allocations(const ScheduledBlock& selected) {
    std::vector<ScheduledBlock> results(2, selected);
    sink_loads(results[0].block, aliasing_);
    follow_schedule(results[1].block, find_dependences(selected.block, aliasing_));
    for (ScheduledBlock& result : results) {
      result.spill_bytes +=
          spill(result.block, {File::scalar, File::vector, File::accumulator}, target_);
    }
    return results;
  }

  ScheduledBlock prepare(const BasicBlock& block, const BlockSetting& setting) {
    ScheduledBlock selected{select(block, setting)};
    fuse(selected.block, target_);
    // No order or pipeline makes room for one stream too many.
    selected.spill_bytes = spill(selected.block, {File::load_fifo, File::store_fifo}, target_);
    return selected;
  }

  void keep_if_best(const BasicBlock& block, ScheduledBlock candidate) {
    const auto cost = [](const ScheduledBlock& it) {
      return std::tuple(it.length, it.spill_bytes, it.loop ? it.loop->length : 0);
    };
    const auto known = done_.find(&block);
    if (known == done_.end() || cost(candidate) < cost(known->second))
      done_[&block] = std::move(candidate);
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
    facts.skips_first_pipeliner =
        llvm::getBooleanLoopAttribute(&loop, "llvm.loop.pipeline.disable");
    facts.asked_ii = llvm::getIntLoopAttribute(&loop, "llvm.loop.pipeline.initiationinterval");
    facts.max_stages = max_stages_;

    BlockSetting setting{target_, &loop};
    if (facts.is_zero_overhead) setting.free.insert(block.getTerminator());
    if (facts.is_counted) {
      free_the_counter(llvm::cast<llvm::BranchInst>(*block.getTerminator()), facts.is_zero_overhead,
                       setting);
    }
    const ScheduledBlock selected = prepare(block, setting);
    std::vector<ScheduledBlock> candidates = allocations(selected);
    // A pipeline can hold fewer values at once than either order does.
    const bool spills = candidates.front().spill_bytes != selected.spill_bytes;
    if (spills) candidates.push_back(selected);
    for (ScheduledBlock& candidate : candidates) {
      facts.is_allocated = !spills || &candidate != &candidates.back();
      candidate.facts = facts;
      candidate.loop = pipeline(candidate.block, facts, target_, aliasing_);
      candidate.cycles = candidate.loop->cycles;
      candidate.length = candidate.loop->ii;
      if (facts.is_allocated || candidate.loop->stages() > 1)
        keep_if_best(block, std::move(candidate));
    }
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
    for (ScheduledBlock& candidate : allocations(prepare(block, setting_for(block)))) {
      schedule_straight(block, candidate);
      keep_if_best(block, std::move(candidate));
    }
  }

  void schedule_straight(const BasicBlock& block, ScheduledBlock& result) {
    const MachineBlock& code = result.block;
    Edges edges = find_dependences(code, aliasing_);
    llvm::append_range(edges, share_registers(code, target_));

    // What does not wait for the loop before can start in its epilogue.
    const ScheduledBlock* before = scheduled_loop(block.getSinglePredecessor());
    const int head_start = before != nullptr ? before->loop->length - before->loop->ii : 0;
    std::vector<int> release(code.code.size());
    for (unsigned index = 0; index < release.size(); ++index) {
      const MachineInstruction& instruction = code.code[index];
      if (instruction.kind >= Kind::sets_modes && instruction.kind != Kind::jump)
        release[index] = head_start;
      for (const auto [value, stage] : instruction.inputs) {
        if (before == nullptr || code.values[value].live_in == nullptr) continue;
        release[index] = std::max(release[index], ready_time(*before, code.values[value].live_in) -
                                                      before->loop->ii - stage + 1);
      }
    }
    result.cycles = list_schedule(code, edges, std::move(release));
    for (int& cycle : result.cycles) cycle -= head_start;
    result.length = std::max(needed_length(block, result), 0);
    delay_events(result, edges);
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
      for (const auto [value, stage] : reader.block.code[index].inputs) {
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

  int needed_length(const BasicBlock& block, const ScheduledBlock& scheduled) const {
    int length = length_of(scheduled.block, scheduled.cycles);
    for (unsigned index = 0; index < scheduled.cycles.size(); ++index) {
      const MachineInstruction& instruction = scheduled.block.code[index];
      const int cycle = scheduled.cycles[index];
      // Between blocks, Peano takes any access to depend on any store.
      for (const BasicBlock* next : llvm::successors(&block)) {
        if (!instruction.writes_memory()) break;
        const int late_by = instruction.memory_stage - plain_memory_stage;
        length = std::max(length, cycle + 1 + late_by - bundles_before_access(*next));
      }
      if (!instruction.output) continue;
      for (const llvm::Value* given : scheduled.block.values[*instruction.output].live_out) {
        for (const BasicBlock* next : llvm::successors(&block)) {
          length = std::max(
              length, cycle + instruction.issue.latency - bundles_before_read(block, *next, given));
        }
      }
    }
    return length;
  }

  // Peano schedules from the bottom up, so an event issues as late as it can.
  static void delay_events(ScheduledBlock& scheduled, const Edges& edges) {
    for (unsigned index = scheduled.cycles.size(); index-- > 0;) {
      if (scheduled.block.code[index].kind != Kind::event) continue;
      int latest = scheduled.length - 1;
      for (const Edge& edge : edges) {
        if (edge.from == index) latest = std::min(latest, scheduled.cycles[edge.to] - edge.latency);
      }
      scheduled.cycles[index] = std::max(scheduled.cycles[index], latest);
    }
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
