#include "sim/aie/schedule/reduce_indices.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionDivision.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <numeric>

#include "sim/aie/schedule/aliasing.hpp"
#include "sim/aie/schedule/register_files.hpp"

namespace tilesim::schedule {
namespace {

// Our optimiser splits `a[i + j]` into two addresses, and Peano's cannot. clang's names tell such a
// first part from an address that the source made.
llvm::GetElementPtrInst* split_from(llvm::GetElementPtrInst& address) {
  auto* first = llvm::dyn_cast<llvm::GetElementPtrInst>(address.getPointerOperand());
  if (first == nullptr) return nullptr;
  const auto is_element = [](const llvm::Value& value) {
    return value.getName().starts_with("arrayidx");
  };
  const bool is_split = !first->hasName() || first->getName().starts_with("invariant.gep") ||
                        first->getName().starts_with("gep") ||
                        (is_element(*first) && is_element(address));
  return is_split ? first : nullptr;
}

unsigned element_bytes(const llvm::Value& address) {
  for (const llvm::User* user : address.users()) {
    if (llvm::getLoadStorePointerOperand(user) != &address) continue;
    const llvm::Value* data = llvm::isa<llvm::LoadInst>(user) ? user : user->getOperand(0);
    return std::max(data->getType()->getScalarSizeInBits() / 8, 1U);
  }
  return 1;
}

// The constant term of a sum, or of the start of an outer loop's counter.
const llvm::SCEVConstant* constant_in(const llvm::SCEV* sum) {
  while (llvm::isa<llvm::SCEVAddExpr, llvm::SCEVAddRecExpr>(sum)) sum = sum->operands().front();
  return llvm::dyn_cast<llvm::SCEVConstant>(sum);
}

class IndexReducer {
 public:
  IndexReducer(llvm::Loop& loop, llvm::ScalarEvolution& evolution)
      : loop_(loop),
        evolution_(evolution),
        expander_(evolution, loop.getHeader()->getDataLayout(), "index") {
    for (llvm::PHINode& phi : loop.getHeader()->phis()) {
      if (!phi.getType()->isIntegerTy(32)) continue;
      if (const auto* walk = walk_of(evolution.getSCEV(&phi)))
        counters_.try_emplace(step_of(*walk), &phi);
    }
  }

  /// An address to stand for that one, or null.
  llvm::Value* reduce(llvm::GetElementPtrInst& address) {
    const llvm::DataLayout& layout = address.getDataLayout();
    llvm::MapVector<llvm::Value*, llvm::APInt> scaled;
    llvm::APInt constant(32, 0);
    llvm::Value* base = nullptr;
    for (llvm::GetElementPtrInst* part = &address; part != nullptr; part = split_from(*part)) {
      part->collectOffset(layout, 32, scaled, constant);
      base = part->getPointerOperand();
    }
    std::int64_t scale = constant.getSExtValue();
    for (const auto& [index, factor] : scaled) scale = std::gcd(scale, factor.getSExtValue());
    if (scaled.empty() || scale == 0) return nullptr;

    llvm::IRBuilder<> builder(&address);
    const llvm::SCEV* sum = evolution_.getConstant(constant.sdiv(scale));
    for (const auto& [index, factor] : scaled) {
      if (!index->getType()->isIntegerTy(32)) return nullptr;
      sum = evolution_.getAddExpr(
          sum, evolution_.getMulExpr(evolution_.getSCEV(index),
                                     evolution_.getConstant(factor.sdiv(scale))));
    }
    const llvm::SCEVAddRecExpr* walk = walk_of(sum);
    // Our optimiser may have folded the element's size into the index.
    const unsigned size = element_bytes(address);
    if (walk != nullptr && scale == 1 &&
        evolution_.getMinTrailingZeros(walk) >= llvm::Log2_32(size) &&
        !is_byte_offset(*scaled.front().first)) {
      const llvm::SCEV *quotient = nullptr, *remainder = nullptr;
      llvm::SCEVDivision::divide(evolution_, walk, evolution_.getConstant(walk->getType(), size),
                                 &quotient, &remainder);
      if (remainder->isZero()) std::tie(walk, scale) = std::pair(walk_of(quotient), size);
    }
    if (!can_count(walk)) return nullptr;
    return builder.CreateGEP(llvm::ArrayType::get(builder.getInt8Ty(), scale), base,
                             index_for(*walk, builder));
  }

  /// A counter to stand for a multiple of one, if more than addresses need that. Or else null.
  llvm::Value* reduce_multiple(llvm::Instruction& product) {
    const bool multiplies = product.getOpcode() == llvm::Instruction::Shl ||
                            product.getOpcode() == llvm::Instruction::Mul;
    if (!multiplies || !product.getType()->isIntegerTy(32)) return nullptr;
    const llvm::SCEVAddRecExpr* walk = walk_of(evolution_.getSCEV(&product));
    const auto walks_too = [&](llvm::User* user) {
      return llvm::isa<llvm::GetElementPtrInst>(user) ||
             (evolution_.isSCEVable(user->getType()) &&
              walk_of(evolution_.getSCEV(user)) != nullptr);
    };
    if (!can_count(walk) || llvm::all_of(product.users(), walks_too)) return nullptr;
    llvm::IRBuilder<> builder(&product);
    return index_for(*walk, builder);
  }

 private:
  bool can_count(const llvm::SCEVAddRecExpr* walk) {
    return walk != nullptr && expander_.isSafeToExpandAt(walk->getStart(), before_loop()) &&
           expander_.isSafeToExpandAt(step_of(*walk), before_loop());
  }

  // A counter, plus what stays the same in the loop, plus a constant.
  llvm::Value* index_for(const llvm::SCEVAddRecExpr& walk, llvm::IRBuilder<>& builder) {
    llvm::PHINode* counter = counter_for(walk, builder.getCurrentDebugLocation());
    const llvm::SCEV* offset = evolution_.getMinusSCEV(
        walk.getStart(),
        evolution_.getSCEV(counter->getIncomingValueForBlock(loop_.getLoopPredecessor())));
    const llvm::SCEVConstant* constant = constant_in(offset);
    if (constant != nullptr) offset = evolution_.getMinusSCEV(offset, constant);
    llvm::Value*& sum = sums_[{counter, offset}];
    if (sum == nullptr) {
      llvm::IRBuilder<> top(loop_.getHeader(), loop_.getHeader()->getFirstInsertionPt());
      top.SetCurrentDebugLocation(builder.getCurrentDebugLocation());
      sum = offset->isZero() ? counter : top.CreateAdd(counter, invariant(offset));
    }
    return constant == nullptr || constant->isZero() ? sum
                                                     : builder.CreateAdd(sum, constant->getValue());
  }

  const llvm::SCEVAddRecExpr* walk_of(const llvm::SCEV* value) {
    const auto* walk = llvm::dyn_cast<llvm::SCEVAddRecExpr>(value);
    return walk != nullptr && walk->getLoop() == &loop_ && walk->isAffine() ? walk : nullptr;
  }

  const llvm::SCEV* step_of(const llvm::SCEVAddRecExpr& walk) {
    return walk.getStepRecurrence(evolution_);
  }

  llvm::Instruction* before_loop() { return loop_.getLoopPredecessor()->getTerminator(); }

  llvm::Value* invariant(const llvm::SCEV* value) {
    return expander_.expandCodeFor(value, value->getType(), before_loop());
  }

  llvm::PHINode* counter_for(const llvm::SCEVAddRecExpr& walk, const llvm::DebugLoc& place) {
    llvm::PHINode*& counter = counters_[step_of(walk)];
    if (counter != nullptr) return counter;
    counter = llvm::PHINode::Create(walk.getType(), 2, "", loop_.getHeader()->begin());
    llvm::IRBuilder<> builder(loop_.getLoopLatch()->getTerminator());
    builder.SetCurrentDebugLocation(place);
    counter->addIncoming(invariant(walk.getStart()), loop_.getLoopPredecessor());
    counter->addIncoming(builder.CreateAdd(counter, invariant(step_of(walk))),
                         loop_.getLoopLatch());
    return counter;
  }

  llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  llvm::SCEVExpander expander_;
  llvm::DenseMap<const llvm::SCEV*, llvm::PHINode*> counters_;  // By their steps.
  llvm::DenseMap<std::pair<llvm::PHINode*, const llvm::SCEV*>, llvm::Value*> sums_;
};

}  // namespace

void reduce_indices(llvm::Function& function) {
  std::vector<std::pair<llvm::Value*, llvm::Value*>> replacements;
  Aliasing analyses(function);
  for (llvm::Loop* loop : analyses.loops().getLoopsInPreorder()) {
    if (!loop->isInnermost() || loop->getLoopPredecessor() == nullptr ||
        loop->getLoopLatch() == nullptr)
      continue;
    IndexReducer reducer(*loop, analyses.evolution());
    for (llvm::BasicBlock* block : loop->blocks()) {
      // LLVM makes a new counter the index of the last access, from which the others count back.
      for (llvm::Instruction* instruction :
           llvm::to_vector(llvm::make_pointer_range(llvm::reverse(*block)))) {
        auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(instruction);
        llvm::Value* reduced =
            address != nullptr ? reducer.reduce(*address) : reducer.reduce_multiple(*instruction);
        if (reduced != nullptr) replacements.emplace_back(instruction, reduced);
      }
    }
  }
  llvm::SmallVector<llvm::WeakTrackingVH> replaced;
  for (const auto [address, reduced] : replacements) address->replaceAllUsesWith(reduced);
  for (const auto [address, reduced] : replacements) replaced.append({address, reduced});
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
}

}  // namespace tilesim::schedule
