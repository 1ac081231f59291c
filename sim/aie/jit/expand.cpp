#include "sim/aie/jit/expand.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "sim/aie/jit/access_checks.hpp"
#include "sim/aie/jit/runtime/array_link.hpp"
#include "sim/aie/jit/shared_copies.hpp"
#include "sim/aie/jit/shortcuts/runs.hpp"
#include "sim/aie/jit/shortcuts/shortcut.hpp"
#include "sim/aie/jit/strips/strips.hpp"

namespace tilesim::jit {
namespace {

using llvm::Value;

// The code generator's time grows faster than a function's blocks do.
constexpr std::size_t most_inline_in_a_function = 1000;

// Emits the code for one placeholder, just before it. Inline operations are left to expand_runs.
class Expander {
 public:
  Expander(llvm::CallInst& placeholder, const Site& site)
      : placeholder_(placeholder),
        builder_(placeholder),
        operands_(llvm::drop_end(placeholder.args())),
        site_(site) {}

  Value* emit(Tier tier, const AccessChecks::Window* window) {
    if (!has_shortcut(site_)) return ask_for_operation();
    return tier == Tier::optimised && site_.row == nullptr ? access(window) : call_stub();
  }
  Value* emit_for_any_site(Tier tier) {
    if (site_.row == nullptr) return access();
    return tier == Tier::baseline ? ask_for_operation() : call_stub();
  }

 private:
  using Arm = llvm::function_ref<Value*()>;

  Value* call_stub() {
    if (site_.row == nullptr) {
      builder_.CreateStore(operands_[0], builder_.word(0));
      return builder_.CreateIntToPtr(builder_.call_stub(site_), builder_.getPtrTy());
    }
    builder_.pass_operands(site_, operands_);
    builder_.call_stub(site_);
    return builder_.take_result(placeholder_.getType());
  }

  Value* access(const AccessChecks::Window* window = nullptr) {
    const Lanes pointer(builder_, builder_.settled(operands_[0]));
    Value* offset = (pointer & (data_memory.size - 1)).value();
    const auto direct = [&] {
      if (site_.writes)
        builder_.mark_written(builder_.byte_in(offsetof(GuestState, written), offset), site_);
      return builder_.byte_in(offsetof(GuestState, memory), offset);
    };
    return either(
        is_unusual(site_, pointer, window, builder_), [&] { return ask_for_access(); }, direct);
  }

  Value* ask_for_access() {
    return builder_.CreateIntToPtr(builder_.call<&Machine::locate>(site_, operands_),
                                   builder_.getPtrTy());
  }

  Value* ask_for_operation() {
    llvm::Type* type = placeholder_.getType();
    if (!site_.row->has(aie::Trait::needs_array))
      return builder_.compute<&Machine::issue>(site_, operands_, type);
    Value* opcode = builder_.getInt64(static_cast<std::uint64_t>(site_.row->opcode));
    if (ArrayLink::is_of_a_lock(site_.row->opcode)) {
      builder_.call<&Machine::reach_array>(site_,
                                           {opcode, operands_[0], operands_[1], operands_[2]});
      return type->isVoidTy() ? nullptr : llvm::Constant::getNullValue(type);
    }
    builder_.CreateStore(opcode, builder_.word(0));
    return builder_.compute<&Machine::reach_array>(site_, operands_, type);
  }

  Value* either(const Lanes& is_rare, Arm rare, Arm common) {
    if (is_rare.value() == builder_.getFalse()) return common();
    llvm::Instruction* next = &*builder_.GetInsertPoint();
    std::array<llvm::Instruction*, 2> ends{};
    llvm::SplitBlockAndInsertIfThenElse(
        builder_.CreateFreeze(is_rare.value()), next, ends.data(), &ends[1],
        llvm::MDBuilder(builder_.getContext()).createUnlikelyBranchWeights());
    llvm::PHINode* result = llvm::PHINode::Create(placeholder_.getType(), 2, "", next);
    for (const auto& [end, arm] : llvm::zip(ends, std::array{rare, common})) {
      builder_.SetInsertPoint(end);
      Value* value = arm();
      result->addIncoming(value, end->getParent());
    }
    builder_.SetInsertPoint(next);
    return result;
  }

  llvm::CallInst& placeholder_;
  HostBuilder builder_;
  llvm::SmallVector<Value*> operands_;
  const Site& site_;
};

void replace(llvm::CallInst& placeholder, Value* value) {
  if (value != nullptr) placeholder.replaceAllUsesWith(value);
  placeholder.eraseFromParent();
}

// Those of each loop, less its inner ones. The deepest loops come first, as they run most often.
std::vector<std::vector<llvm::CallInst*>> placeholders_by_loop(llvm::Function& function) {
  const llvm::LoopInfo loops{llvm::DominatorTree(function)};
  llvm::MapVector<const llvm::Loop*, std::vector<llvm::CallInst*>> found;
  for (llvm::CallInst* call : placeholders_in(function))
    found[loops.getLoopFor(call->getParent())].push_back(call);
  auto groups = found.takeVector();
  std::ranges::stable_sort(groups, std::greater(), [](const auto& group) {
    return group.first == nullptr ? 0 : group.first->getLoopDepth();
  });
  const auto lists = llvm::make_second_range(groups);
  return {lists.begin(), lists.end()};
}

// Returns how many more placeholders would fit inline.
std::size_t share_what_does_not_fit(llvm::Function& function, const Image& image,
                                    SharedCopies& copies) {
  std::size_t room = most_inline_in_a_function;
  for (const std::vector<llvm::CallInst*>& loop : placeholders_by_loop(function)) {
    if (loop.size() <= std::min(room, most_inline_in_a_loop)) {
      room -= loop.size();
      continue;
    }
    for (llvm::CallInst* call : loop) {
      const Site& site = HostBuilder::site_of(*call, image);
      if (has_shortcut(site)) replace(*call, copies.call(*call, site, image.target));
    }
  }
  return room;
}

}  // namespace

bool has_shortcut(const Site& site) {
  return site.row == nullptr || shortcuts::shortcut_for(*site.row) != nullptr;
}

void expand_for_any_site(llvm::CallInst& placeholder, const Site& site, aie::Architecture target,
                         Tier tier) {
  using enum shortcuts::Checks;
  llvm::Function& function = *placeholder.getFunction();
  Value* number = function.getArg(function.arg_size() - 1);
  placeholder.setArgOperand(placeholder.arg_size() - 1, number);
  if (site.row != nullptr) {
    const auto site_of = [&](const llvm::CallInst&) -> const Site& { return site; };
    shortcuts::expand_runs(&placeholder, site_of, target,
                           tier == Tier::baseline ? precise : coarse);
  }
  for (llvm::CallInst* call : placeholders_in(function))
    replace(*call, Expander(*call, site).emit_for_any_site(tier));
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* service = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (service != nullptr && service->isIndirectCall()) service->setArgOperand(1, number);
  }
}

void expand(llvm::Module& module, const Image& image, Tier tier) {
  SharedCopies copies;
  const auto site_of = [&](const llvm::CallInst& call) -> const Site& {
    return HostBuilder::site_of(call, image);
  };
  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module))) {
    if (function->isDeclaration()) continue;
    AccessChecks checks(*function, image);
    if (tier == Tier::optimised) {
      const std::size_t room = share_what_does_not_fit(*function, image, copies);
      run_in_strips(*function, image, checks, room);
      std::vector<llvm::CallInst*> operations = placeholders_in(*function);
      std::erase_if(operations, [&](const llvm::CallInst* call) {
        return site_of(*call).row == nullptr || !has_shortcut(site_of(*call));
      });
      shortcuts::expand_runs(operations, site_of, image.target, shortcuts::Checks::coarse);
    }
    const std::vector<llvm::CallInst*> rest = placeholders_in(*function);
    if (tier == Tier::optimised) checks.share_among(rest);
    // Backwards, so that splitting a block moves few instructions.
    for (llvm::CallInst* call : llvm::reverse(rest))
      replace(*call, Expander(*call, site_of(*call)).emit(tier, checks.window_for(*call)));
  }
}

}  // namespace tilesim::jit
