#include "sim/aie/compile/checks/checks.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "sim/aie/compile/checks/surprises.hpp"
#include "sim/aie/compile/ir/loop_hints.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/places.hpp"

namespace tilesim::compile {
namespace {

// Where a trip begins, after the loop's condition. clang names that block for its statement.
llvm::BasicBlock& body_of(const llvm::Loop& loop, const llvm::LoopInfo& loops) {
  for (llvm::BasicBlock* block : loop.blocks()) {
    if (loops.getLoopFor(block) == &loop && block->getName().contains(".body")) return *block;
  }
  return *loop.getHeader();
}

void check_promise(llvm::Loop& loop, llvm::DominatorTree& dominators, llvm::LoopInfo& loops) {
  const TripPromise promise = trip_promise(loop);
  llvm::BasicBlock* before = loop.getLoopPredecessor();
  if ((!promise.least && !promise.most) || before == nullptr) return;

  llvm::IRBuilder<> builder(&loop.getHeader()->getParent()->getEntryBlock().front());
  llvm::Type* count = builder.getInt32Ty();
  llvm::Value* trips = builder.CreateAlloca(count, nullptr, "trips");
  builder.SetInsertPoint(before->getTerminator());
  builder.CreateStore(builder.getInt32(0), trips);
  builder.SetInsertPoint(body_of(loop, loops).getFirstInsertionPt());
  builder.CreateStore(builder.CreateAdd(builder.CreateLoad(count, trips), builder.getInt32(1)),
                      trips);

  llvm::SmallVector<llvm::Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (const auto& [inside, outside] : exits) {
    if (!llvm::is_contained(llvm::successors(inside), outside)) continue;
    builder.SetInsertPoint(
        llvm::SplitEdge(inside, outside, &dominators, &loops)->getFirstInsertionPt());
    builder.SetCurrentDebugLocation(loop.getStartLoc());
    emit_marker(builder, Marker::loop_exit,
                {builder.CreateLoad(count, trips), builder.getInt32(promise.least.value_or(0)),
                 builder.getInt32(promise.most.value_or(UINT32_MAX))});
  }
}

// The marker takes the divisor itself: LLVM would fold a test for zero, seeing the division follow.
void check_divisor(llvm::Instruction& division) {
  llvm::IRBuilder<> builder(&division);
  llvm::Value* divisor = division.getOperand(1);
  if (divisor->getType()->isVectorTy()) divisor = builder.CreateIntMinReduce(divisor, false);
  emit_marker(builder, Marker::divisor, {divisor});
}

std::optional<bool> known_outcome(const llvm::CallInst& call, Marker marker) {
  const auto* first = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  if (first == nullptr) return std::nullopt;
  if (marker == Marker::assertion || marker == Marker::divisor) return !first->isZero();
  if (marker != Marker::loop_exit) return std::nullopt;
  const auto* least = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
  const auto* most = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(2));
  if (least == nullptr || most == nullptr) return std::nullopt;
  return first->getValue().uge(least->getValue()) && first->getValue().ule(most->getValue());
}

}  // namespace

void insert_checks(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (instruction.isIntDivRem()) check_divisor(instruction);
  }
  if (!is_users(function)) return;
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) check_promise(*loop, dominators, loops);
}

bool remove_proved_checks(llvm::Function& function) {
  bool changed = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const std::optional<Marker> marker = marker_of(instruction);
    if (marker && known_outcome(llvm::cast<llvm::CallInst>(instruction), *marker) == true) {
      instruction.eraseFromParent();
      changed = true;
    } else if (marker == Marker::harmed) {
      changed |= remove_if_harmless(instruction);
    }
  }
  return changed;
}

std::vector<Breach> sure_breaches(llvm::Function& function) {
  llvm::MapVector<const llvm::DILocation*, llvm::SmallVector<const llvm::CallInst*>> exits_by_loop;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (marker_of(instruction) == Marker::loop_exit)
      exits_by_loop[instruction.getDebugLoc()].push_back(llvm::cast<llvm::CallInst>(&instruction));
  }
  std::vector<Breach> breaches;
  for (const auto& [loop, exits] : exits_by_loop) {
    const llvm::CallInst& exit = *exits.front();
    const auto operand = [&](unsigned index) {
      return llvm::cast<llvm::ConstantInt>(exit.getArgOperand(index))->getZExtValue();
    };
    const auto agrees = [&](auto* other) { return other->getOperand(0) == exit.getOperand(0); };
    // A loop with any count has a way round it for no trips, which may be the only exit left.
    if (known_outcome(exit, Marker::loop_exit) == false && llvm::all_of(exits, agrees) &&
        (operand(0) != 0 || exit.getParent()->isEntryBlock())) {
      breaches.push_back({place_of(exit), operand(0), operand(1), operand(2)});
    }
  }
  return breaches;
}

}  // namespace tilesim::compile
