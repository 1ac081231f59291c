#include "sim/aie/jit/strips/strip_tallies.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/aie/jit/emit/clock.hpp"
#include "sim/aie/jit/translate/merge_tallies.hpp"

namespace tilesim::jit {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;
using namespace llvm::PatternMatch;

bool runs_on_every_trip(const BasicBlock& block, const llvm::Loop& loop) {
  llvm::SmallSetVector<const BasicBlock*, 8> reached;
  reached.insert(loop.getHeader());
  for (std::size_t index = 0; index < reached.size(); ++index) {
    if (reached[index] == &block) continue;
    if (reached[index] == loop.getLoopLatch()) return false;
    reached.insert(llvm::succ_begin(reached[index]), llvm::succ_end(reached[index]));
  }
  return true;
}

}  // namespace

void hoist_bank_tests(llvm::Loop& loop, Strides& strides, StripLength& length, HostBuilder& head) {
  std::vector<std::tuple<Instruction*, Value*, Value*>> tests;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& test : *block) {
      Value *one = nullptr, *other = nullptr;
      const auto banks = m_And(m_Xor(m_Value(one), m_Value(other)), m_SpecificInt(bank_bits));
      if (test.getType()->isIntegerTy(64) && match(&test, banks))
        tests.emplace_back(&test, one, other);
    }
  }
  std::erase_if(tests, [&](const auto& test) {
    return !strides.of(std::get<1>(test)) || !strides.of(std::get<2>(test));
  });
  llvm::DenseMap<Value*, Value*> firsts;
  const auto first_in_its_bank = [&](Value* pointer) {
    if (Value* known = firsts.lookup(pointer)) return known;
    const Stride stride = *strides.of(pointer);
    const Lanes first = strides.first(stride), last = first.like(models::aie::bank_bytes - 1);
    const Lanes place = first & last;
    length.keep_within(place, place, last, stride.step);
    return firsts[pointer] = first.value();
  };
  for (const auto& [test, one, other] : tests) {
    Value* first = first_in_its_bank(one);
    test->replaceAllUsesWith(
        head.CreateAnd(head.CreateXor(first, first_in_its_bank(other)), bank_bits));
  }
}

void sink_tallies(llvm::Loop& loop, const Image& image, StripLength& length, HostBuilder& head,
                  HostBuilder& after, Value* trips) {
  std::vector<llvm::StoreInst*> tallies;
  std::vector<Instruction*> readers;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (may_read_tallies(instruction, image)) readers.push_back(&instruction);
      if (amount_tallied(instruction) != nullptr)
        tallies.push_back(llvm::cast<llvm::StoreInst>(&instruction));
    }
  }
  // The one reader must be the watch on the horizon, and that must be the last thing in a trip.
  const BasicBlock* latch = loop.getLoopLatch();
  if (readers.size() != 2 || latch->size() != 1) return;
  auto* now = llvm::dyn_cast<llvm::LoadInst>(readers[0]);
  const auto* synchronise = llvm::dyn_cast<llvm::CallInst>(readers[1]);
  if (now == nullptr || !HostBuilder::calls<&Machine::synchronise>(*readers[1]) ||
      synchronise->getParent()->getSingleSuccessor() != latch)
    return;

  const auto hoist = [&](Value* value) {
    bool has_moved = false;
    return loop.makeLoopInvariant(value, has_moved, &*head.GetInsertPoint());
  };
  const auto is_the_same_each_trip = [&](llvm::StoreInst* tally) {
    return runs_on_every_trip(*tally->getParent(), loop) && hoist(amount_tallied(*tally)) &&
           hoist(tally->getPointerOperand());
  };
  if (!llvm::all_of(tallies, is_the_same_each_trip)) return;

  Value* cycles = head.getInt64(0);
  for (llvm::StoreInst* tally : tallies) {
    Value *place = tally->getPointerOperand(), *amount = amount_tallied(*tally);
    if (place->stripPointerCasts() == now->getPointerOperand())
      cycles = head.CreateAdd(amount, cycles);
    add_to_tally(after, place, after.CreateMul(trips, amount));
    tally->eraseFromParent();
  }
  length.limit({head, ClockEmitter(head).cycles_to_the_horizon()}, cycles);
  now->user_back()->replaceAllUsesWith(head.getFalse());
  ClockEmitter(after).watch_the_horizon(HostBuilder::site_of(*synchronise, image));
}

}  // namespace tilesim::jit
