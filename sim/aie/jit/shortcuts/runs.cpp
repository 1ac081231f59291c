#include "sim/aie/jit/shortcuts/runs.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

#include "sim/aie/binary/lift/register_access.hpp"
#include "sim/aie/jit/shortcuts/call.hpp"
#include "sim/aie/jit/shortcuts/shortcut.hpp"

namespace tilesim::shortcuts {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

// A failed proof wastes this many operations at most, and LLVM's time for a block grows faster
// than the block does.
constexpr unsigned longest_run = 48;

/// Expands the placeholders of one block, from first to last.
class BlockExpander {
 public:
  BlockExpander(BasicBlock& block, aie::Architecture target, Checks checks)
      : builder_(block.front()), run_{target, checks, tracer_} {
    tracer_.look_into(block);
  }

  void expand(llvm::CallInst& placeholder, const jit::Site& site) {
    if (length_ == longest_run) end_run();
    builder_.SetInsertPoint(&placeholder);
    const Instruction* before = placeholder.getPrevNode();
    Call call(builder_, placeholder, site, run_);
    Instruction* result = emit(call, placeholder.getType());
    if (result == nullptr) return end_run();
    Instruction* first = result;
    while (first->getPrevNode() != before) first = first->getPrevNode();
    for (Instruction* each : std::exchange(passed_, {})) take_in(*each);

    if (!call.proof.is_empty() && again_ == nullptr)
      again_ = BasicBlock::Create(builder_.getContext(), "", placeholder.getFunction());
    if (again_ == nullptr) {
      for (const auto& effect : call.effects) effect();
    } else if (!call.proof.is_empty() || !call.effects.empty() || is_on_trust(placeholder)) {
      repeat(placeholder, *result);
      run_.proof.extend(call.proof);
      llvm::append_range(effects_, call.effects);
      length_ += site.row->flow != aie::Flow::moves;
    }
    if (again_ != nullptr) {
      const unsigned depth = depth_of(placeholder) + !call.proof.is_empty();
      for (Instruction& each : llvm::make_range(first->getIterator(), placeholder.getIterator()))
        depths_[&each] = depth;
    }
    last_ = result;
    if (!placeholder.use_empty()) placeholder.replaceAllUsesWith(result);
    placeholder.eraseFromParent();
    if (call.stores) end_run();
  }

  /// Any other instruction.
  void pass(Instruction& instruction) {
    if (again_ == nullptr) return;
    // Host code masks every index, so a load is harmless too.
    const bool may_join = binary::registers_at(instruction)
                              ? llvm::isa<llvm::StoreInst>(instruction)
                              : llvm::isa<llvm::LoadInst>(instruction) ||
                                    llvm::isSafeToSpeculativelyExecute(&instruction);
    if (!may_join) return end_run();
    passed_.push_back(&instruction);
  }

 private:
  /// The result is an instruction of its own, so that its uses are just the placeholder's.
  static Instruction* emit(Call& call, llvm::Type* type) {
    const Lanes lanes = shortcut_for(*call.site.row)->emit(call);
    if (!call.is_covered || type->isVoidTy() != (lanes.value() == nullptr)) return nullptr;
    if (type->isVoidTy()) return call.builder.Insert(new llvm::FreezeInst(call.builder.getFalse()));
    const unsigned bits = type->getPrimitiveSizeInBits();
    if (bits % lanes.bits() != 0) return nullptr;
    Value* all = lanes.as_lanes_of(lanes.bits()).part(0, bits / lanes.bits()).value();
    return call.builder.Insert(new llvm::BitCastInst(all, type));
  }

  void take_in(Instruction& passed) {
    // Machine code's writes to its registers wait for the end, so only the last to each is made.
    if (const std::optional<binary::Span> span = binary::registers_at(passed)) {
      const auto earlier = std::ranges::find(register_writes_, span, [](const Instruction* write) {
        return binary::registers_at(*write);
      });
      if (earlier != register_writes_.end()) {
        (*earlier)->eraseFromParent();
        register_writes_.erase(earlier);
      }
      return register_writes_.push_back(&passed);
    }
    depths_[&passed] = depth_of(passed);
    if (is_on_trust(passed) || passed.mayReadFromMemory()) repeat(passed, passed);
  }

  [[nodiscard]] bool is_on_trust(const Instruction& instruction) const {
    return llvm::any_of(instruction.operand_values(),
                        [&](const Value* operand) { return repeats_.contains(operand); });
  }

  [[nodiscard]] unsigned depth_of(Instruction& instruction) const {
    unsigned depth = 0;
    for (Value* operand : instruction.operand_values())
      depth = std::max(depth, depths_.lookup(llvm::dyn_cast<Instruction>(operand)));
    return depth;
  }

  // Source has one chain of macs after another. Step by step across the chains, the host can
  // overlap them, and holds each shared factor for a short time only.
  void interleave(Instruction& end) {
    auto code = std::exchange(depths_, {}).takeVector();
    if (llvm::any_of(code, [](const auto& each) { return each.first->mayWriteToMemory(); })) return;
    std::ranges::stable_sort(code, {}, [](const auto& each) { return each.second; });
    for (const auto& [instruction, depth] : code) instruction->moveBefore(&end);
  }

  /// Copies `instruction` to where the run is done again. The copy stands for `trusted` there.
  void repeat(Instruction& instruction, Instruction& trusted) {
    Instruction* copy = instruction.clone();
    for (llvm::Use& operand : copy->operands()) {
      Value* repeated = repeats_.lookup(operand);
      operand.set(repeated != nullptr ? repeated : moved_again(operand));
    }
    copy->insertInto(again_, again_->end());
    trusted_.push_back(&trusted);
    repeats_[&trusted] = copy;
  }

  // Shortcuts see through shuffles, so the usual path would make an operand only for this one.
  Value* moved_again(Value* operand) {
    if (!operand->getType()->isVectorTy() || !llvm::isa<Instruction>(operand)) return operand;
    const Lanes shape(builder_, operand);
    if (shape.bits() % 8 != 0) return operand;
    llvm::IRBuilder<> builder(again_);
    const auto lanes = llvm::to_vector(llvm::seq(shape.count()));
    return assemble(builder, tracer_.trace(operand, shape.bits(), lanes), shape.bits())
        .as(operand->getType())
        .value();
  }

  // What was passed since the last operation stays outside, where the host can put it off.
  void end_run() {
    passed_.clear();
    if (again_ == nullptr) return;
    BasicBlock* usual = last_->getParent();
    BasicBlock* after = usual->splitBasicBlock(last_->getNextNode());
    tracer_.look_into(*after);
    for (Instruction* write : llvm::reverse(register_writes_)) write->moveBefore(&after->front());
    register_writes_.clear();
    interleave(*usual->getTerminator());
    BasicBlock* proved = BasicBlock::Create(builder_.getContext(), "", usual->getParent(), after);

    builder_.SetInsertPoint(after, after->begin());
    for (Instruction* trusted : std::exchange(trusted_, {})) {
      const auto is_later = [&](const llvm::Use& use) {
        const auto* user = llvm::cast<Instruction>(use.getUser());
        return user->getParent() != usual || llvm::isa<llvm::PHINode>(user);
      };
      if (llvm::none_of(trusted->uses(), is_later)) continue;
      llvm::PHINode* result = builder_.CreatePHI(trusted->getType(), 2);
      trusted->replaceUsesWithIf(result, is_later);
      result->addIncoming(trusted, proved);
      result->addIncoming(repeats_[trusted], again_);
    }

    usual->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(usual);
    builder_.CreateCondBr(builder_.CreateFreeze(run_.proof.fails(builder_).value()), again_, proved,
                          llvm::MDBuilder(builder_.getContext()).createUnlikelyBranchWeights());
    builder_.SetInsertPoint(proved);
    for (const auto& effect : std::exchange(effects_, {})) effect();
    builder_.CreateBr(after);
    llvm::BranchInst::Create(after, std::exchange(again_, nullptr));
    run_.proof = {};
    repeats_.clear();
    length_ = 0;
  }

  jit::HostBuilder builder_;
  LaneTracer tracer_;
  Run run_;

  // Of the run under way, which begins with the first shortcut that may fail.
  BasicBlock* again_ = nullptr;
  std::vector<Instruction*> trusted_;  // Right only if the proof holds.
  llvm::DenseMap<const Value*, Instruction*> repeats_;
  std::vector<Instruction*> passed_;                // Since the last operation.
  llvm::MapVector<Instruction*, unsigned> depths_;  // How many operations each comes after.
  std::vector<std::function<void()>> effects_;
  std::vector<Instruction*> register_writes_;
  Instruction* last_ = nullptr;
  unsigned length_ = 0;
};

// The code generator would keep a value that another block's dead code uses.
void remove_dead_code(llvm::Function& function) {
  llvm::SmallVector<llvm::WeakTrackingVH> dead;
  for (BasicBlock& block : function) {
    for (Instruction& instruction : block) {
      if (llvm::isInstructionTriviallyDead(&instruction)) dead.emplace_back(&instruction);
    }
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructions(dead);
}

}  // namespace

void expand_runs(llvm::ArrayRef<llvm::CallInst*> placeholders,
                 llvm::function_ref<const jit::Site&(const llvm::CallInst&)> site_of,
                 aie::Architecture target, Checks checks) {
  llvm::SmallPtrSet<const Instruction*, 32> wanted(placeholders.begin(), placeholders.end());
  llvm::SetVector<BasicBlock*> blocks;
  for (llvm::CallInst* placeholder : placeholders) blocks.insert(placeholder->getParent());

  for (BasicBlock* block : blocks) {
    BlockExpander expander(*block, target, checks);
    for (Instruction* instruction : llvm::to_vector(llvm::make_pointer_range(*block))) {
      if (wanted.erase(instruction)) {
        auto& placeholder = llvm::cast<llvm::CallInst>(*instruction);
        expander.expand(placeholder, site_of(placeholder));
      } else {
        expander.pass(*instruction);
      }
    }
  }
  if (blocks.empty()) return;
  llvm::Function& function = *blocks.front()->getParent();
  remove_dead_code(function);
  // Only with a frame pointer does LLVM align the slots of spilt vectors to a cache line.
  function.addFnAttr("frame-pointer", "all");
}

}  // namespace tilesim::shortcuts
