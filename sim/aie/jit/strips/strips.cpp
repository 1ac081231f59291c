#include "sim/aie/jit/strips/strips.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "sim/aie/jit/fixed_bits.hpp"
#include "sim/aie/jit/strips/strip_tallies.hpp"

namespace tilesim::jit {
namespace {

using llvm::BasicBlock;
using llvm::Value;

// The head costs about as much as the checks of this many trips.
constexpr unsigned least_trips = 4;

// Its terminator is only a place to emit code before.
llvm::Instruction& new_block_before(BasicBlock& next) {
  llvm::IRBuilder<> builder(BasicBlock::Create(next.getContext(), "", next.getParent(), &next));
  return *builder.CreateUnreachable();
}

// Makes this of a loop:
//
//   head:   How many trips are safe? If none, go to the copy.
//   loop:   Until the strip or the loop ends.
//   after:  Back to the head, or on to the exit.
//   copy:   The loop as it was.
class StripMiner {
 public:
  StripMiner(llvm::Loop& loop, const Image& image)
      : loop_(loop),
        image_(image),
        preheader_(*loop.getLoopPreheader()),
        header_(*loop.getHeader()),
        latch_(*loop.getLoopLatch()),
        exit_(*loop.getExitBlock()),
        head_(new_block_before(header_)),
        strides_(loop, starts_, head_),
        length_(head_) {
    for (llvm::PHINode& phi : header_.phis()) starts_[&phi] = head_.CreatePHI(phi.getType(), 2);
  }

  /// Returns whether it was worth doing.
  bool mine(llvm::ArrayRef<llvm::CallInst*> placeholders, const AccessChecks& checks) {
    const std::size_t stepped = llvm::count_if(
        placeholders, [&](llvm::CallInst* call) { return join_a_stream(*call, checks); });
    // Where operations take most of the time, the copy is not worth compiling.
    if (2 * stepped < placeholders.size()) {
      head_.GetInsertBlock()->eraseFromParent();
      return false;
    }
    start_from_the_head();
    BasicBlock* copy = copy_loop();

    HostBuilder builder(*header_.getFirstNonPHI());
    llvm::PHINode* trip = builder.CreatePHI(builder.getInt64Ty(), 2);
    Value* trips = builder.CreateAdd(trip, builder.getInt64(1));
    trip->addIncoming(builder.getInt64(0), head_.GetInsertBlock());
    trip->addIncoming(trips, &latch_);

    for (const auto& [key, stream] : streams_) check_at_the_head(stream, trip);
    hoist_bank_tests(loop_, strides_, length_, head_);
    strides_.end_before_a_wrap(length_);
    BasicBlock* after = builder.new_block();
    builder.SetInsertPoint(after);
    sink_tallies(loop_, image_, length_, head_, builder, trips);
    enter_unless_short(builder, trips, *copy);
    go_on_from(builder);
    end_the_strip(trips, *after, *copy);
    return true;
  }

 private:
  /// Accesses that keep their distance from each other, and share their bounds.
  struct Stream {
    Stride stride;
    AccessChecks::Window window;
    unsigned granule;
    Spread spread = {};
    std::vector<std::pair<llvm::CallInst*, std::int64_t>> accesses = {};  // With their offsets.
  };

  bool join_a_stream(llvm::CallInst& access, const AccessChecks& checks) {
    const AccessChecks::Window* window = checks.window_for(access);
    if (window == nullptr || !window->covers_guards) return false;
    const std::optional<Stride> stride = strides_.of(access.getArgOperand(0));
    if (!stride) return false;
    const unsigned granule = HostBuilder::site_of(access, image_).granule;
    const std::tuple key(stride->base, stride->step, window->first, stride->offset & (granule - 1));
    Stream& stream = streams_.insert({key, {*stride, *window, granule}}).first->second;
    stream.spread.add(stride->offset);
    stream.accesses.emplace_back(&access, stride->offset);
    return true;
  }

  void start_from_the_head() {
    for (llvm::PHINode& phi : header_.phis()) {
      const int index = phi.getBasicBlockIndex(&preheader_);
      starts_[&phi]->addIncoming(phi.getIncomingValue(index), &preheader_);
      phi.setIncomingValue(index, starts_[&phi]);
      phi.setIncomingBlock(index, head_.GetInsertBlock());
    }
  }

  // A loop that was over in a few trips is left to the copy, for the rest of its function's call.
  void enter_unless_short(HostBuilder& after, Value* trips, BasicBlock& copy) {
    BasicBlock* head = head_.GetInsertBlock();
    llvm::IRBuilder<> builder(&header_.getParent()->getEntryBlock().front());
    Value* was_short = builder.CreateAlloca(builder.getInt1Ty());
    builder.CreateStore(builder.getFalse(), was_short);

    builder.SetInsertPoint(head, head->begin());
    llvm::PHINode* least = builder.CreatePHI(builder.getInt64Ty(), 2);
    least->addIncoming(builder.getInt64(least_trips), &preheader_);
    least->addIncoming(builder.getInt64(0), after.GetInsertBlock());  // Later strips say nothing.
    after.CreateStore(after.CreateICmpULT(trips, least), was_short);

    preheader_.getTerminator()->eraseFromParent();
    builder.SetInsertPoint(&preheader_);
    builder.CreateCondBr(builder.CreateLoad(builder.getInt1Ty(), was_short), &copy, head);
    for (llvm::PHINode& phi : copy.phis())
      phi.addIncoming(phi.getIncomingValueForBlock(head)->DoPHITranslation(head, &preheader_),
                      &preheader_);
  }

  // The loop's own branch, from the end of a strip.
  void go_on_from(HostBuilder& after) {
    llvm::Instruction* branch = after.Insert(latch_.getTerminator()->clone());
    branch->replaceSuccessorWith(&header_, head_.GetInsertBlock());
    exit_.replacePhiUsesWith(&latch_, after.GetInsertBlock());
    for (llvm::PHINode& phi : header_.phis()) {
      if (llvm::PHINode* start = starts_.lookup(&phi))
        start->addIncoming(phi.getIncomingValueForBlock(&latch_), after.GetInsertBlock());
    }
  }

  void end_the_strip(Value* trips, BasicBlock& after, BasicBlock& copy) {
    Value* length = length_.trips().value();
    auto& back = llvm::cast<llvm::BranchInst>(*latch_.getTerminator());
    llvm::IRBuilder<> builder(&back);
    Value* goes_on = back.getCondition();
    if (back.getSuccessor(0) != &header_) goes_on = builder.CreateNot(goes_on);
    goes_on = builder.CreateAnd(goes_on, builder.CreateICmpNE(trips, length));
    llvm::ReplaceInstWithInst(&back, llvm::BranchInst::Create(&header_, &after, goes_on));

    BasicBlock* head = head_.GetInsertBlock();
    head_.CreateCondBr(head_.CreateIsNull(length), &copy, &header_,
                       llvm::MDBuilder(head->getContext()).createBranchWeights(1, 8));
    head->getTerminator()->eraseFromParent();
  }

  BasicBlock* copy_loop() {
    llvm::ValueToValueMapTy copies;
    llvm::SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : loop_.blocks())
      copies[block] =
          blocks.emplace_back(llvm::CloneBasicBlock(block, copies, "", block->getParent()));
    llvm::remapInstructionsInBlocks(blocks, copies);
    for (llvm::PHINode& phi : exit_.phis()) {
      Value *result = phi.getIncomingValue(0), *copy = copies.lookup(result);
      phi.addIncoming(copy != nullptr ? copy : result, llvm::cast<BasicBlock>(copies[&latch_]));
    }
    return blocks.front();
  }

  // Host addresses come from the very values that were tested, whatever the guest's are made of.
  void check_at_the_head(const Stream& stream, Value* trip) {
    const auto& [stride, window, granule, spread, accesses] = stream;
    const Lanes pointer(
        head_, head_.settled(strides_.first({stride.base, spread.low, stride.step}).value()));
    const Lanes low = pointer - Lanes(head_, window.first), high = low + (spread.high - spread.low);
    const Lanes size = Lanes(head_, window.count) * granule,
                step(head_, head_.settled(stride.step));
    length_.refuse_if(~(low.max(high) < size) | (((low | step) & (granule - 1)) > 0));
    length_.keep_within(low, high, size - 1, step.value());

    const Lanes start = pointer & (data_memory.size - 1);
    Value* memory = head_.byte_in(offsetof(GuestState, memory), start.value());
    Value* written = head_.byte_in(offsetof(GuestState, written), start.value());
    for (const auto& [access, offset] : accesses) {
      HostBuilder builder(*access);
      const Lanes further = Lanes(builder, trip) * step + (offset - spread.low);
      const Site& site = HostBuilder::site_of(*access, image_);
      if (site.writes) builder.mark_written(builder.CreatePtrAdd(written, further.value()), site);
      access->replaceAllUsesWith(builder.CreatePtrAdd(memory, further.value()));
      access->eraseFromParent();
    }
  }

  llvm::Loop& loop_;
  const Image& image_;
  BasicBlock &preheader_, &header_, &latch_, &exit_;
  HostBuilder head_;
  Strides::Starts starts_;
  Strides strides_;
  StripLength length_;
  llvm::MapVector<std::tuple<Value*, Value*, Value*, std::int64_t>, Stream> streams_;
};

}  // namespace

unsigned run_in_strips(llvm::Function& function, const Image& image, AccessChecks& checks,
                       std::size_t room) {
  keep_fixed_bits(function, image);
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  std::vector<std::pair<llvm::Loop*, std::vector<llvm::CallInst*>>> chosen;
  std::vector<llvm::CallInst*> all;
  for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost()) continue;
    std::vector<llvm::CallInst*> placeholders = placeholders_among(loop->blocks());
    if (placeholders.empty() || all.size() + placeholders.size() > room) continue;
    llvm::simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
    if (!loop->isLoopSimplifyForm() || loop->getExitingBlock() != loop->getLoopLatch() ||
        !llvm::isa<llvm::BranchInst>(loop->getLoopLatch()->getTerminator()))
      continue;
    llvm::formLCSSA(*loop, dominators, &loops, nullptr);
    llvm::append_range(all, placeholders);
    chosen.emplace_back(loop, std::move(placeholders));
  }
  checks.share_among(all);
  return llvm::count_if(chosen, [&](const auto& each) {
    return StripMiner(*each.first, image).mine(each.second, checks);
  });
}

}  // namespace tilesim::jit
